// Times TripleA 1.9's map search and odds calculator on request. See Driver in peers.py.
import games.strategy.engine.data.GameData;
import games.strategy.engine.data.GameMap;
import games.strategy.engine.data.GameParser;
import games.strategy.engine.data.PlayerID;
import games.strategy.engine.data.Territory;
import games.strategy.engine.data.Unit;
import games.strategy.triplea.oddsCalculator.ta.IOddsCalculator;
import java.io.FileInputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Scanner;

public class TripleADriver {
  // The medium battle, in order of loss.
  static final String[] TYPES = {"infantry", "artillery", "tank", "fighter", "bomber"};
  static final int[] ATTACK = {10, 3, 4, 2, 1}, DEFENCE = {12, 2, 2, 2, 0};

  final GameData game;
  final Random random = new Random(1);
  final IOddsCalculator calculator;
  final Field runCount;

  TripleADriver(String file) throws Exception {
    try (InputStream xml = new FileInputStream(file)) {
      game = new GameParser(file).parse(xml, null, false);
    }
    // The public calculator spreads over threads. This is the one that each of them runs.
    Constructor<?> oneThread =
        Class.forName("games.strategy.triplea.oddsCalculator.ta.OddsCalculator").getDeclaredConstructor(GameData.class);
    oneThread.setAccessible(true);
    calculator = (IOddsCalculator) oneThread.newInstance(game);
    runCount = calculator.getClass().getDeclaredField("runCount");
    runCount.setAccessible(true);
    String order = "*^" + String.join(";*^", TYPES);
    calculator.setAttackerOrderOfLosses(order);
    calculator.setDefenderOrderOfLosses(order);
    PlayerID attacker = game.getPlayerList().getPlayerId("USSR"), defender = game.getPlayerList().getPlayerId("Germany");
    calculator.setCalculateData(attacker, defender, game.getMap().getTerritory("Germany"), army(attacker, ATTACK),
        army(defender, DEFENCE), new ArrayList<>(), new ArrayList<>(), 1);
  }

  List<Unit> army(PlayerID owner, int[] counts) {
    List<Unit> units = new ArrayList<>();
    for (int i = 0; i < TYPES.length; i++) {
      units.addAll(game.getUnitTypeList().getUnitType(TYPES[i]).create(counts[i], owner));
    }
    return units;
  }

  /** The mean number of territories within four steps of a random one, with no rules. */
  double search(int repeats) {
    GameMap map = game.getMap();
    List<Territory> starts = map.getTerritories();
    long found = 0;
    for (int i = 0; i < repeats; i++) {
      found += map.getNeighbors(starts.get(random.nextInt(starts.size())), 4).size();
    }
    return (double) found / repeats;
  }

  /** The share of battles that the attacker wins. */
  double battle(int repeats) throws Exception {
    runCount.setInt(calculator, repeats);
    return calculator.calculate().getAttackerWinPercent();
  }

  public static void main(String[] arguments) {
    PrintStream answers = System.out;
    System.setOut(System.err); // whatever TripleA prints is not an answer
    int status = 0;
    try {
      TripleADriver driver = new TripleADriver(arguments[0]);
      for (Scanner requests = new Scanner(System.in); requests.hasNext(); ) {
        String task = requests.next();
        int repeats = Integer.parseInt(requests.next());
        long start = System.nanoTime();
        double result = task.equals("search") ? driver.search(repeats) : driver.battle(repeats);
        answers.println((System.nanoTime() - start) / 1e9 + " " + result);
      }
    } catch (Throwable failure) {
      failure.printStackTrace();
      status = 1;
    }
    System.exit(status); // TripleA leaves threads running
  }
}
