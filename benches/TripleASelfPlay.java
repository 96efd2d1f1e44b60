// Lets one of TripleA 1.9's AIs play every power of a game, on request. See Driver in peers.py.
import com.sun.management.OperatingSystemMXBean;
import games.strategy.engine.data.GameData;
import games.strategy.engine.data.GameParser;
import games.strategy.engine.data.PlayerID;
import games.strategy.engine.framework.ServerGame;
import games.strategy.engine.random.PlainRandomSource;
import games.strategy.net.HeadlessServerMessenger;
import games.strategy.net.Messengers;
import games.strategy.sound.HeadlessSoundChannel;
import games.strategy.triplea.ai.proAI.logging.ProLogSettings;
import games.strategy.triplea.settings.ClientSetting;
import games.strategy.triplea.ui.display.HeadlessDisplay;
import java.awt.HeadlessException;
import java.io.File;
import java.io.FileInputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

public class TripleASelfPlay {
  static Method hidden(Class<?> owner, String name, Class<?>... parameters) throws Exception {
    Method method = owner.getDeclaredMethod(name, parameters);
    method.setAccessible(true);
    return method;
  }

  /** Of the whole process, so the collector and the JIT compiler count. */
  static double cpuSeconds() {
    return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime() / 1e9;
  }

  /** The CPU seconds that the first rounds take, and the units on the board after them. Loading is not timed. */
  static String play(String file, String ai, int rounds) throws Exception {
    GameData data;
    try (InputStream xml = new FileInputStream(file)) {
      data = new GameParser(file).parse(xml, null, false);
    }
    for (String victory : List.of("Projection of Power", "Honorable Surrender", "Total Victory")) {
      data.getProperties().set(victory, false);
    }
    Map<String, String> seats = new HashMap<>();
    for (PlayerID power : data.getPlayerList().getPlayers()) {
      seats.put(power.getName(), ai + " (AI)");
    }
    Messengers messengers = new Messengers(new HeadlessServerMessenger());
    ServerGame game = new ServerGame(data, data.getGameLoader().createPlayers(seats), new HashMap<>(), messengers) {
      @Override
      public void saveGame(File autosave) {}
    };
    game.setRandomSource(new PlainRandomSource());
    game.addDisplay(new HeadlessDisplay());
    game.addSoundChannel(new HeadlessSoundChannel());
    hidden(ServerGame.class, "startPersistentDelegates").invoke(game);
    Method step = hidden(ServerGame.class, "runStep", boolean.class);
    double start = cpuSeconds();
    while (data.getSequence().getRound() <= rounds) {
      step.invoke(game, false);
    }
    double seconds = cpuSeconds() - start;
    game.stopGame();
    return seconds + " " + data.getMap().getTerritories().stream().mapToInt(space -> space.getUnits().size()).sum();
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
    PrintStream answers = System.out;
    System.setOut(System.err); // whatever TripleA prints is not an answer
    int status = 0;
    try {
      ClientSetting.AI_PAUSE_DURATION.save("0");
      ((ProLogSettings) hidden(ProLogSettings.class, "loadSettings").invoke(null)).EnableAILogging = false;
      for (Scanner requests = new Scanner(System.in); requests.hasNext(); ) {
        answers.println(playThrough(arguments[0], requests.next(), Integer.parseInt(requests.next())));
      }
    } catch (Throwable failure) {
      failure.printStackTrace();
      status = 1;
    }
    System.exit(status); // TripleA leaves threads running
  }
}
