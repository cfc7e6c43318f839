package dev.duroc.jdbc.logic;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import net.hydromatic.sqllogictest.ISqlTestOperation;
import net.hydromatic.sqllogictest.OptionsParser;
import net.hydromatic.sqllogictest.SltSqlStatement;
import net.hydromatic.sqllogictest.SltTestFile;
import net.hydromatic.sqllogictest.SqlTestQuery;

/** The statements and queries of one of the suite's files, as far as they apply to PostgreSQL. */
record LogicScript(String file, List<ISqlTestOperation> steps) {
  static final OptionsParser.SuppliedOptions OPTIONS =
      new OptionsParser(false, System.out, System.err).getOptions();

  private static final String VALUES = " VALUES";

  static LogicScript read(String file) throws IOException {
    SltTestFile parsed = new SltTestFile(file);
    parsed.parse(OPTIONS);
    return new LogicScript(file, parsed.fileContents);
  }

  /** The script with only the queries that are drawn, and no statement after the last of them. */
  LogicScript sampled(BooleanSupplier draw) {
    List<ISqlTestOperation> kept = new ArrayList<>();
    int needed = 0;
    for (ISqlTestOperation step : steps) {
      if (step instanceof SltSqlStatement statement) {
        append(statement, kept);
      } else if (draw.getAsBoolean()) {
        kept.add(step);
        needed = kept.size();
      }
    }
    return new LogicScript(file, kept.subList(0, needed));
  }

  /** Joins each run of INSERTs into one, as the larger tables are filled a row at a time. */
  private static void append(SltSqlStatement next, List<ISqlTestOperation> steps) {
    int last = steps.size() - 1;
    int rows = next.statement.indexOf(VALUES) + VALUES.length();
    if (next.statement.matches("INSERT INTO tab\\d VALUES.*")
        && steps.get(last) instanceof SltSqlStatement previous
        && previous.statement.startsWith(next.statement.substring(0, rows))) {
      steps.set(
          last,
          new SltSqlStatement(previous.statement + "," + next.statement.substring(rows), true));
    } else {
      steps.add(next);
    }
  }

  long queries() {
    return steps.stream().filter(SqlTestQuery.class::isInstance).count();
  }
}
