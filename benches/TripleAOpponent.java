// Plays single turns with one of TripleA 1.9's AIs, on the positions that triplea_match.py sends.
import games.strategy.engine.data.GameStep;
import games.strategy.engine.data.PlayerID;
import games.strategy.engine.data.Territory;
import games.strategy.engine.data.Unit;
import games.strategy.engine.data.changefactory.ChangeFactory;
import games.strategy.engine.random.IRandomSource;
import games.strategy.triplea.TripleAUnit;
import games.strategy.triplea.delegate.OriginalOwnerTracker;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Scanner;

/**
 * A request is a line of tab-separated fields, and so is each line of a reply.
 *
 * <pre>
 * new XML AI SEED   starts a game
 * set               is followed by a position and "end", and puts it on the board
 * turn PLAYER       plays that player's next turn
 * </pre>
 *
 * Every reply is the position on the board: "owner TERRITORY PLAYER", "cash PLAYER AMOUNT" and
 * "unit ID TYPE PLAYER TERRITORY TRANSPORT DAMAGE", where TRANSPORT is an ID or 0. Its last line is
 * "end SECONDS", with the CPU time that the request took.
 */
public class TripleAOpponent extends TripleAGame {
  private TripleAOpponent(String xml, String ai, long seed) throws Exception {
    super(xml, ai, dice(new Random(seed)), List.of("Tech Development"));
    runStep(); // the first step notes the original owners
  }

  private static IRandomSource dice(Random random) {
    return new IRandomSource() {
      @Override public int getRandom(int sides, String why) {
        return random.nextInt(sides);
      }

      @Override public int[] getRandom(int sides, int count, String why) {
        return random.ints(count, 0, sides).toArray();
      }
    };
  }

  private boolean inTurnOf(String name) {
    GameStep step = data.getSequence().getStep();
    return player(name).equals(step.getPlayerId()) && !step.getName().contains("Bid");
  }

  /** Other players' steps are skipped, and so is the end of the round: the caller decides who has won. */
  private void turn(String name) throws Exception {
    while (!inTurnOf(name)) data.getSequence().next();
    while (inTurnOf(name)) runStep();
  }

  private PlayerID player(String name) {
    return Objects.requireNonNull(data.getPlayerList().getPlayerId(name), name);
  }

  private Territory territory(String name) {
    return Objects.requireNonNull(data.getMap().getTerritory(name), name);
  }

  private void set(List<String[]> rows) {
    for (Territory each : data.getMap()) {
      server.addChange(ChangeFactory.removeUnits(each, new ArrayList<>(each.getUnits().getUnits())));
    }
    Map<String, TripleAUnit> units = new HashMap<>();
    for (String[] row : rows) {
      switch (row[0]) {
        case "owner" -> server.addChange(ChangeFactory.changeOwner(territory(row[1]), player(row[2])));
        case "cash" -> setCash(player(row[1]), Integer.parseInt(row[2]));
        case "unit" -> units.put(row[1], add(row[2], player(row[3]), territory(row[4]), Integer.parseInt(row[6])));
        default -> throw new IllegalArgumentException(row[0]);
      }
    }
    for (String[] row : rows) {
      if (row[0].equals("unit") && !row[5].equals("0")) units.get(row[1]).setTransportedBy(units.get(row[5]));
    }
  }

  private void setCash(PlayerID player, int amount) {
    int change = amount - player.getResources().getQuantity("PUs");
    server.addChange(ChangeFactory.changeResourcesChange(player, data.getResourceList().getResource("PUs"), change));
  }

  private TripleAUnit add(String type, PlayerID owner, Territory where, int damage) {
    TripleAUnit unit = (TripleAUnit) data.getUnitTypeList().getUnitType(type).create(owner);
    if (type.equals("factory")) unit.setOriginalOwner(OriginalOwnerTracker.getOriginalOwner(where));
    unit.setUnitDamage(damage);
    server.addChange(ChangeFactory.addUnits(where, List.of(unit)));
    return unit;
  }

  private void write(PrintStream out) {
    for (PlayerID player : data.getPlayerList().getPlayers()) {
      out.printf("cash\t%s\t%d%n", player.getName(), player.getResources().getQuantity("PUs"));
    }
    Map<Unit, Integer> ids = new HashMap<>();
    for (Territory where : data.getMap()) {
      if (!where.getOwner().isNull()) out.printf("owner\t%s\t%s%n", where.getName(), where.getOwner().getName());
      Collection<Unit> here = where.getUnits().getUnits();
      here.forEach(unit -> ids.put(unit, ids.size() + 1));
      for (Unit each : here) {
        TripleAUnit unit = (TripleAUnit) each;
        Unit ship = unit.getTransportedBy();
        boolean cargo = ship != null && here.contains(ship) && ship.getType().getName().equals("transport");
        out.printf("unit\t%d\t%s\t%s\t%s\t%d\t%d%n", ids.get(unit), unit.getType().getName(),
            unit.getOwner().getName(), where.getName(), cargo ? ids.get(ship) : 0, unit.getUnitDamage());
      }
    }
  }

  private static void serve(Scanner requests, PrintStream answers) throws Exception {
    TripleAOpponent game = null;
    while (requests.hasNextLine()) {
      String[] request = requests.nextLine().split("\t");
      double start = cpuSeconds();
      switch (request[0]) {
        case "new" -> {
          if (game != null) game.server.stopGame();
          game = new TripleAOpponent(request[1], request[2], Long.parseLong(request[3]));
        }
        case "set" -> {
          List<String[]> rows = new ArrayList<>();
          for (String line; !(line = requests.nextLine()).equals("end"); ) rows.add(line.split("\t"));
          game.set(rows);
        }
        case "turn" -> game.turn(request[1]);
        default -> throw new IllegalArgumentException(request[0]);
      }
      double seconds = cpuSeconds() - start;
      game.write(answers);
      answers.println("end\t" + seconds);
    }
  }

  public static void main(String[] arguments) {
    // TripleA opens a dialog in a few games. With no screen, that thread dies and the game would wait for ever.
    Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    });
    run(TripleAOpponent::serve);
  }
}
