package dev.duroc.conformance;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;

/** A query, with PostgreSQL's rows beside it. */
record SqlCase(Path query) implements Case {
  /** Not {@code 007}, which can only be text. */
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");

  @Override
  public String name() {
    return "sql/" + database().getFileName() + "/" + PathUtils.getBaseName(query);
  }

  @Override
  public Outcome run(Path scratch, Site site) throws IOException {
    List<String> arguments =
        Lists.newArrayList("run", "--format", "tsv", "--no-header", query.toString());
    arguments.addAll(1, site.flags(database()));
    return Outcome.of(scratch, arguments.toArray(String[]::new));
  }

  @Override
  public Optional<String> problem(Outcome outcome) throws IOException {
    if (outcome.status() != 0) {
      return Optional.of(outcome.errors());
    }
    Path expected = query.resolveSibling(PathUtils.getBaseName(query) + ".out");
    return Differences.between(
        Outcome.lines(Files.readString(expected)),
        Outcome.lines(outcome.out()),
        Files.readString(query).startsWith("-- ordered\n"),
        SqlCase::sameRow);
  }

  Path database() {
    return query.getParent().getParent();
  }

  static boolean sameRow(String left, String right) {
    List<String> lefts = Splitter.on('\t').splitToList(left);
    List<String> rights = Splitter.on('\t').splitToList(right);
    return lefts.size() == rights.size()
        && IntStream.range(0, lefts.size()).allMatch(i -> sameField(lefts.get(i), rights.get(i)));
  }

  private static boolean sameField(String left, String right) {
    if (!NUMBER.matcher(left).matches() || !NUMBER.matcher(right).matches()) {
      return left.equals(right);
    }
    double one = Double.parseDouble(left);
    double other = Double.parseDouble(right);
    return Math.abs(one - other) <= 1e-9 || Differences.close(one, other, 1e-6);
  }
}
