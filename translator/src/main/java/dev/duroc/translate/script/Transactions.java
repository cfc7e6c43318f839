package dev.duroc.translate.script;

import dev.duroc.dialect.Feature;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.util.Util;

/** Matches each ROLLBACK of a file with the statement that it returns to. */
final class Transactions {
  private static final String BEGIN = "BEGIN\\b|START\\s+TRAN";
  private static final String COMMIT = "COMMIT\\b|END\\b";
  private static final String SAVEPOINT = "SAVEPOINT\\b|SAVE\\s+TRAN";

  private Transactions() {}

  static boolean isControl(CommentedStatement statement) {
    return statement.kind() == SqlFileSplitter.Kind.SQL
        && statement.startsWith(
            String.join("|", BEGIN, COMMIT, SAVEPOINT, "ROLLBACK\\b|RELEASE\\b"));
  }

  /**
   * For the position of each ROLLBACK that undoes anything, the position of the statement after
   * which the tables were as it leaves them; -1 for the start of the file.
   */
  static Map<Integer, Integer> rollbacks(List<CommentedStatement> statements) {
    Map<Integer, Integer> targets = new HashMap<>();
    Map<String, Integer> savepoints = FileTables.byName();
    boolean autoCommit =
        !statements.isEmpty() && !has(statements.get(0), Feature.IMPLICIT_TRANSACTIONS);
    Integer begin = autoCommit ? null : -1;
    for (int i = 0; i < statements.size(); i++) {
      CommentedStatement statement = statements.get(i);
      if (statement.kind() != SqlFileSplitter.Kind.SQL) {
        continue;
      }
      String name = Util.last(statement.code()).unquoted();
      if (statement.startsWith("SET\\s+(@@|SESSION\\s+)?AUTOCOMMIT")) {
        autoCommit = name.matches("(?i)1|ON|TRUE");
        begin = autoCommit ? null : i;
      } else if (statement.startsWith(SAVEPOINT)) {
        savepoints.put(name, i);
      } else if (statement.startsWith("ROLLBACK") && savepoints.containsKey(name)) {
        targets.put(i, savepoints.get(name));
      } else if (statement.startsWith(BEGIN)) {
        begin = begin == null || has(statement, Feature.DDL_COMMITS) ? i : begin;
      } else if (statement.startsWith(COMMIT + "|ROLLBACK\\b(?!.*\\bTO\\b)")
          || (has(statement, Feature.DDL_COMMITS)
              && statement.startsWith("CREATE|ALTER|DROP|TRUNCATE|RENAME"))) {
        if (statement.startsWith("ROLLBACK") && begin != null) {
          targets.put(i, begin);
        }
        savepoints.clear();
        begin = autoCommit ? null : i;
      }
    }
    return targets;
  }

  private static boolean has(CommentedStatement statement, Feature feature) {
    return statement.text().dialect().has(feature);
  }
}
