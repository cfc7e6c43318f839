package dev.duroc.compare;

import com.google.common.base.CharMatcher;
import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.PlanRewriter;
import java.util.Collection;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.commons.io.FilenameUtils;

/** Students name the files where they keep them, such as {@code /user/ann/Pigs.csv}. */
public final class InputPathMatcher {
  private static final CharMatcher NAMES_SEVERAL = CharMatcher.anyOf(",*?[{");

  private InputPathMatcher() {}

  /** Has each scan of a plan read the table whose file has the same name, if just one has. */
  public static RelNode resolve(RelNode plan, Collection<FileScan> tables) {
    return new PlanRewriter(node -> node instanceof FileScan scan ? resolve(scan, tables) : node)
        .apply(plan);
  }

  private static FileScan resolve(FileScan scan, Collection<FileScan> tables) {
    FileLocation written = scan.location();
    List<FileLocation> namesakes =
        tables.stream()
            .map(FileScan::location)
            .filter(table -> nameOf(table).equalsIgnoreCase(nameOf(written)))
            .toList();
    if (namesakes.size() != 1
        || namesakes.get(0).path().equals(written.path())
        || NAMES_SEVERAL.matchesAnyOf(written.path())) {
      return scan;
    }
    FileLocation ours =
        new FileLocation(namesakes.get(0).base(), namesakes.get(0).path(), written.span());
    return new FileScan(scan.getCluster(), ours, scan.format(), scan.getRowType(), scan.columns());
  }

  private static String nameOf(FileLocation files) {
    return FilenameUtils.getName(CharMatcher.is('/').trimTrailingFrom(files.path()));
  }
}
