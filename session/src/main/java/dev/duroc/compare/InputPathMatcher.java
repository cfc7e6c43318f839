package dev.duroc.compare;

import com.google.common.base.CharMatcher;
import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.PlanRewriter;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.commons.io.FilenameUtils;

/**
 * Matches a script's input paths to known tables by file name, because students write paths of
 * their own, such as {@code /user/ann/Pigs.csv}.
 */
public final class InputPathMatcher {
  private static final CharMatcher GLOB_CHARACTERS = CharMatcher.anyOf(",*?[{");

  private InputPathMatcher() {}

  /**
   * Redirects each scan in a plan to the table whose file has the same name, if exactly one table
   * has.
   */
  public static RelNode resolve(RelNode plan, Collection<FileScan> tables) {
    return new PlanRewriter(node -> node instanceof FileScan scan ? resolve(scan, tables) : node)
        .apply(plan);
  }

  private static FileScan resolve(FileScan scan, Collection<FileScan> tables) {
    FileLocation written = scan.location();
    List<FileLocation> matches =
        tables.stream()
            .map(FileScan::location)
            .filter(table -> nameOf(table).equalsIgnoreCase(nameOf(written)))
            .toList();
    if (matches.size() != 1
        || matches.get(0).path().equals(written.path())
        || GLOB_CHARACTERS.matchesAnyOf(written.path())) {
      return scan;
    }
    FileLocation resolved =
        new FileLocation(
            matches.get(0).base(),
            matches.get(0).path(),
            written.span(),
            written.ofTable(),
            Map.of());
    return new FileScan(
        scan.getCluster(), resolved, scan.format(), scan.getRowType(), scan.columns());
  }

  private static String nameOf(FileLocation files) {
    return FilenameUtils.getName(CharMatcher.is('/').trimTrailingFrom(files.path()));
  }
}
