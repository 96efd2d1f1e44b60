// A game of TripleA 1.9 with no screen and one of its AIs in every seat, for TripleASelfPlay and TripleAOpponent.
import com.sun.management.OperatingSystemMXBean;
import games.strategy.engine.data.GameData;
import games.strategy.engine.data.GameParser;
import games.strategy.engine.data.PlayerID;
import games.strategy.engine.framework.ServerGame;
import games.strategy.engine.random.IRandomSource;
import games.strategy.net.HeadlessServerMessenger;
import games.strategy.net.Messengers;
import games.strategy.sound.HeadlessSoundChannel;
import games.strategy.triplea.ai.proAI.logging.ProLogSettings;
import games.strategy.triplea.settings.ClientSetting;
import games.strategy.triplea.ui.display.HeadlessDisplay;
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

class TripleAGame {
  interface Service {
    void serve(Scanner requests, PrintStream answers) throws Exception;
  }

  final GameData data;
  final ServerGame server;
  private final Method step = hidden(ServerGame.class, "runStep", boolean.class);

  /** `off` names the game's properties that are switched off. */
  TripleAGame(String file, String ai, IRandomSource dice, List<String> off) throws Exception {
    try (InputStream xml = new FileInputStream(file)) {
      data = new GameParser(file).parse(xml, null, false);
    }
    off.forEach(property -> data.getProperties().set(property, false));
    Map<String, String> seats = new HashMap<>();
    for (PlayerID power : data.getPlayerList().getPlayers()) {
      seats.put(power.getName(), ai + " (AI)");
    }
    Messengers messengers = new Messengers(new HeadlessServerMessenger());
    server = new ServerGame(data, data.getGameLoader().createPlayers(seats), new HashMap<>(), messengers) {
      @Override
      public void saveGame(File autosave) {}
    };
    server.setRandomSource(dice);
    server.addDisplay(new HeadlessDisplay());
    server.addSoundChannel(new HeadlessSoundChannel());
    hidden(ServerGame.class, "startPersistentDelegates").invoke(server);
  }

  void runStep() throws Exception {
    step.invoke(server, false);
  }

  private static Method hidden(Class<?> owner, String name, Class<?>... parameters) throws Exception {
    Method method = owner.getDeclaredMethod(name, parameters);
    method.setAccessible(true);
    return method;
  }

  /** Of the whole process, so the collector and the JIT compiler count. */
  static double cpuSeconds() {
    return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime() / 1e9;
  }

  /** Answers standard input until it ends, and then ends the process. */
  static void run(Service service) {
    PrintStream answers = System.out;
    System.setOut(System.err); // whatever TripleA prints is not an answer
    int status = 0;
    try {
      ClientSetting.AI_PAUSE_DURATION.save("0");
      ((ProLogSettings) hidden(ProLogSettings.class, "loadSettings").invoke(null)).EnableAILogging = false;
      service.serve(new Scanner(System.in), answers);
    } catch (Throwable failure) {
      failure.printStackTrace();
      status = 1;
    }
    System.exit(status); // TripleA leaves threads running
  }
}
