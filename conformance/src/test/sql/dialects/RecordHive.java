import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.DriverFactory;
import org.apache.hadoop.hive.ql.IDriver;
import org.apache.hadoop.hive.ql.processors.CommandProcessorException;
import org.apache.hadoop.hive.ql.session.SessionState;

/** Adds Hive's answer to each line of hive.txt that has none. README.md says how to run it. */
public final class RecordHive {
  private static final String ARROW = " ⟹ ";

  public static void main(String[] arguments) throws Exception {
    String scratch = Files.createTempDirectory("hive").toString();
    System.setProperty("derby.stream.error.file", scratch + "/derby.log");
    System.setProperty("hive.metastore.schema.verification", "false");
    HiveConf settings = new HiveConf();
    for (String setting :
        List.of(
            "javax.jdo.option.ConnectionURL=jdbc:derby:memory:metastore;create=true",
            "datanucleus.schema.autoCreateAll=true",
            "hive.metastore.schema.verification=false",
            "hive.metastore.warehouse.dir=" + scratch + "/warehouse",
            "hive.exec.scratchdir=" + scratch + "/scratch",
            "hive.execution.engine=mr",
            "mapreduce.framework.name=local",
            "hive.exec.submit.local.task.via.child=false",
            "hive.exec.counters.pull.interval=20",
            "hive.auto.convert.join=false",
            "hive.stats.autogather=false")) {
      settings.set(setting.split("=", 2)[0], setting.split("=", 2)[1]);
    }
    SessionState.start(settings);
    IDriver hive = DriverFactory.newDriver(settings);
    for (String statement : Files.readAllLines(Path.of("tables.sql"))) {
      hive.run(
          statement.replace(" PRIMARY KEY", "").replace("VARCHAR(20)", "STRING").replace(";", ""));
    }
    List<String> lines = new ArrayList<>();
    for (String line : Files.readAllLines(Path.of("hive.txt"))) {
      lines.add(line.contains(ARROW) ? line : line + ARROW + answer(hive, line));
    }
    Files.write(Path.of("hive.txt"), lines);
    System.exit(0);
  }

  private static String answer(IDriver hive, String query) throws Exception {
    List<String> fetched = new ArrayList<>();
    try {
      hive.run(query);
      while (hive.getResults(fetched)) {}
    } catch (CommandProcessorException | java.io.IOException e) {
      return "error";
    }
    List<String> rows = new ArrayList<>();
    for (String row : fetched) {
      rows.add(
          "["
              + String.join("|", Arrays.stream(row.split("\t", -1)).map(RecordHive::cell).toList())
              + "]");
    }
    if (!query.matches(".*(ORDER|SORT|CLUSTER) BY .*") || query.contains(" OVER ")) {
      Collections.sort(rows);
    }
    return rows.isEmpty() ? "none" : String.join(" ", rows);
  }

  private static String cell(String text) {
    return text.matches("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?")
        ? new BigDecimal(text, new MathContext(12, RoundingMode.HALF_EVEN))
            .stripTrailingZeros()
            .toPlainString()
        : text;
  }
}
