// Lets one of TripleA 1.9's AIs play every power of a game, on request. See Driver in peers.py.
import games.strategy.engine.random.PlainRandomSource;
import java.awt.HeadlessException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

public class TripleASelfPlay {
  static final List<String> VICTORIES = List.of("Projection of Power", "Honorable Surrender", "Total Victory");

  /** The CPU seconds that the first rounds take, and the units on the board after them. Loading is not timed. */
  static String play(String file, String ai, int rounds) throws Exception {
    TripleAGame game = new TripleAGame(file, ai, new PlainRandomSource(), VICTORIES);
    double start = TripleAGame.cpuSeconds();
    while (game.data.getSequence().getRound() <= rounds) {
      game.runStep();
    }
    double seconds = TripleAGame.cpuSeconds() - start;
    game.server.stopGame();
    int units = game.data.getMap().getTerritories().stream().mapToInt(space -> space.getUnits().size()).sum();
    return seconds + " " + units;
  }

  /** TripleA opens a dialog in a few games, and with no screen it then waits for ever. Such a game is played anew. */
  static String playThrough(String file, String ai, int rounds) throws Exception {
    for (int triesLeft = 2; ; triesLeft--) {
      CompletableFuture<String> answer = new CompletableFuture<>();
      Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> answer.completeExceptionally(failure));
      new Thread(() -> {
        try {
          answer.complete(play(file, ai, rounds));
        } catch (Exception failure) {
          answer.completeExceptionally(failure);
        }
      }).start();
      try {
        return answer.get();
      } catch (ExecutionException failure) {
        if (triesLeft == 0 || !(failure.getCause() instanceof HeadlessException)) {
          throw failure;
        }
      }
    }
  }

  public static void main(String[] arguments) {
    TripleAGame.run((requests, answers) -> {
      while (requests.hasNext()) {
        answers.println(playThrough(arguments[0], requests.next(), Integer.parseInt(requests.next())));
      }
    });
  }
}
