def advise(view):
    return ()
