package dev.duroc.session.study;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import dev.duroc.algebra.Algebra;
import dev.duroc.algebra.Plans;
import dev.duroc.compare.Finding;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.session.result.Column;
import dev.duroc.session.result.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * What became of one answer.
 *
 * @param finding null if it could not be compared
 * @param error why not, in that case
 */
public record Verdict(String answer, @Nullable Finding finding, @Nullable Diagnostic error) {

  /** The verdicts, in the order of their weight. */
  public enum Kind {
    SAME,
    DIFFERENT,
    ERROR
  }

  public Kind kind() {
    return finding == null ? Kind.ERROR : finding.differs() ? Kind.DIFFERENT : Kind.SAME;
  }

  /** One sentence, which claims no more than was shown. */
  public String headline() {
    if (finding == null) {
      return answer + " could not be compared.";
    } else if (!finding.differs()) {
      return finding.databases() == 1
          ? "No difference on the given data."
          : "No difference on " + finding.databases() + " databases. That is evidence, not proof.";
    }
    int size = finding.size();
    return answer
        + " differs on "
        + (finding.tables().isEmpty()
            ? "the given data."
            : size == 0
                ? "empty tables."
                : size == 1 ? "this one row." : "these " + size + " rows.");
  }

  /** The likely cause of a difference, what limited the search, or the error; or nothing. */
  public String remark() {
    return finding != null
        ? finding.remark()
        : requireNonNull(error).summary()
            + (error.hasPosition() ? " (line " + error.span().line() + ")" : "");
  }

  /** The tables of the counterexample, and then both results. */
  public List<Finding.Grid> grids() {
    return finding == null ? List.of() : Plans.concat(finding.tables(), finding.results());
  }

  /** The same, to be printed. */
  public Table evidence() {
    List<Table.Part> parts =
        Lists.transform(
            grids(), grid -> new Table.Part(grid.name(), texts(grid.columns(), grid.rows())));
    return texts(List.of(), List.of()).inParts(parts);
  }

  /** A row for each answer. The counterexample is there only if it is to be {@code whole}. */
  public static Table report(List<Verdict> verdicts, boolean whole) {
    List<String> columns = List.of("answer", "verdict", "remark", "databases", "counterexample");
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (Verdict verdict : verdicts) {
      rows.add(
          Arrays.asList(
              verdict.answer,
              verdict.kind().name().toLowerCase(Locale.ROOT),
              verdict.remark(),
              verdict.finding == null ? "0" : String.valueOf(verdict.finding.databases()),
              verdict.grids().stream().map(Verdict::inOneLine).collect(Collectors.joining("; "))));
    }
    return texts(whole ? columns : columns.subList(0, columns.size() - 1), rows);
  }

  private static String inOneLine(Finding.Grid grid) {
    return grid.rows().stream()
        .map(row -> "(" + Joiner.on(',').useForNull("NULL").join(row) + ")")
        .collect(Collectors.joining(",", grid.name() + " {", "}"));
  }

  private static Table texts(List<String> names, List<List<@Nullable String>> rows) {
    RelDataType text = Algebra.newCluster().getTypeFactory().createSqlType(SqlTypeName.VARCHAR);
    return Table.of(
        Lists.transform(names, name -> new Column(name, text)),
        Lists.transform(rows, row -> row.subList(0, names.size()).toArray()));
  }
}
