package dev.duroc.translate.pig;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FileFormat;
import dev.duroc.builtin.type.PigType;
import dev.duroc.catalog.DirectoryCatalog;
import dev.duroc.catalog.SchemaProvider;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableProvider;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.FieldDeclaration;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.StringLiteral;
import dev.duroc.translate.pig.plan.NodeComment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Every relation in Pig starts from a file. So a row that no table gives, such as the count of no
 * rows, is built on the lines of a file that is not empty.
 */
final class SeedFile {
  /** The file that a script makes when no table has a line. */
  static final String OWN_FILE = "one_line.txt";

  private SeedFile() {}

  /** Loads the lines of the table that was read last or, if it has none, of another. */
  static String lines(NodeComment comment, PigScriptBuilder script) {
    Optional<Table> table = source(script);
    String path = table.map(Table::path).orElse(OWN_FILE);
    script.comments().add(comment);
    if (table.isEmpty()) {
      script
          .preamble()
          .shell(
              "There is no table with a line to build on, so make a file of one.",
              "echo line > " + OWN_FILE);
    } else if (!(table.get().format() instanceof FileFormat.Table format && format.header())) {
      script.note("That needs " + path + " to have at least one line.");
    }
    Operator load =
        new Operator.Load(
            Span.NOWHERE,
            StringLiteral.of(path),
            FunctionSpec.of("TextLoader"),
            ImmutableList.of(FieldDeclaration.of("line", PigType.CHARARRAY)));
    if (script.hasLoad(load)) {
      script.ignoresFields();
    }
    return script.load(table.isEmpty() ? "one_line" : "file_lines", "", NodeComment.NONE, load);
  }

  /** Whether the lines are those of the script's own file. */
  static boolean isOneLine(PigScriptBuilder script) {
    return source(script).isEmpty();
  }

  private static Optional<Table> source(PigScriptBuilder script) {
    GivenData data = script.data();
    return Stream.concat(script.latestTable().stream(), Stream.of(data).flatMap(SeedFile::tables))
        .filter(each -> data.isAssumed(each.path()) || data.sizeOf(each.path()) > 0)
        .findFirst();
  }

  /** The tables of delimited text, those that exist first. */
  private static Stream<Table> tables(GivenData data) {
    SchemaProvider schema = new DirectoryCatalog(data.directory()).defaultSchema();
    List<Table> tables = new ArrayList<>();
    for (String name : schema.tableNames()) {
      try {
        Optional<Table> table = schema.table(name).map(TableProvider::table);
        table.ifPresent(each -> LoaderCompatibility.require(each, Span.NOWHERE));
        if (table.isPresent()
            && data.sizeOf(table.get().path()) > 0
            && !data.isAssumed(table.get().path())) {
          return table.stream();
        }
        table.ifPresent(tables::add);
      } catch (DurocException unreadable) {
        // Another table will do.
      }
    }
    return tables.stream();
  }
}
