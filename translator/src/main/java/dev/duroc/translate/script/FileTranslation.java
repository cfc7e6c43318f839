package dev.duroc.translate.script;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.duroc.catalog.DataDirectory;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.translate.pig.GivenData;
import dev.duroc.translate.pig.PigScript;
import dev.duroc.translate.pig.PigTranslator;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The translation of a SQL file, from which one script or a script for each query is printed. */
public final class FileTranslation {
  /** A part or, if that is null, the comments that stand in a statement's place. */
  private record Entry(@Nullable ScriptPart part, List<String> comments) {}

  private final Supplier<PigTranslator> translators;
  private final boolean withComments;
  private final List<Entry> entries = new ArrayList<>();
  private final Map<String, Entry> outputs = new LinkedHashMap<>();
  private final Map<String, String> rows = new LinkedHashMap<>();

  private final Multiset<String> folders = HashMultiset.create();
  private final GivenData data;

  FileTranslation(Supplier<PigTranslator> translators, GivenData data, boolean withComments) {
    this.data = data;
    this.translators = translators;
    this.withComments = withComments;
  }

  /** The script for the whole file. */
  public PigScript script() {
    boolean labelled = outputs.size() > 1 || parts().count() > 1;
    PigTranslator script = translators.get();
    for (Entry entry : entries) {
      script.addHeading(entry.comments());
      if (entry.part() != null) {
        entry.part().writeTo(script, labelled, /* withOutput= */ true);
      }
    }
    return script.finish(withComments);
  }

  /**
   * The text of each file of a folder, by its name: a script for each query, a note for each that
   * was left out, and the rows that the file inserts.
   */
  public Map<String, String> files() {
    Map<String, String> files = new LinkedHashMap<>(rows);
    outputs.forEach(
        (name, entry) -> {
          if (entry.part() == null) {
            files.put(name + ".txt", String.join("\n", entry.comments()) + "\n");
            return;
          }
          PigTranslator script = translators.get();
          List<ScriptPart> needed = entry.part().withDependencies();
          needed.forEach(each -> each.writeTo(script, needed.size() > 1, each == entry.part()));
          files.put(name + ".pig", script.finish(withComments).text());
        });
    return files;
  }

  /** The files of the data directory that the scripts load. */
  public List<String> dataFiles() {
    return parts()
        .flatMap(part -> part.inputs().paths().stream())
        .distinct()
        .filter(path -> !data.unwrittenFiles().containsKey(path))
        .flatMap(path -> data.filesOf(path).stream())
        .map(DataDirectory.Entry::name)
        .toList();
  }

  void addComments(List<String> lines) {
    entries.add(new Entry(null, lines));
  }

  void add(ScriptPart part) {
    entries.add(new Entry(part, List.of()));
  }

  /** Gives the latest part, or the latest comments, a file of that name. */
  void nameLatest(String name) {
    name = name.replaceAll("[^\\p{L}\\p{N}_-]", "_");
    String free = name;
    for (int number = 2; outputs.containsKey(free); number++) {
      free = name + "_" + number;
    }
    outputs.put(free, Util.last(entries));
  }

  void addRows(Map<String, String> files) {
    rows.putAll(files);
  }

  /** Stores a table's rows in its folder or, if the script already writes that, in a new one. */
  ScriptPart.Output storing(TableDefinition table) {
    FunctionSpec storer =
        table.delimiter() == null
            ? null
            : FunctionSpec.of("PigStorage", table.delimiter().toString());
    String location = requireNonNullElse(table.location(), table.name());
    int earlier = folders.add(location, 1);
    return (script, alias) ->
        script.store(alias, earlier == 0 ? location : location + "_" + (earlier + 1), storer);
  }

  /** Whether some part dumps or stores its rows. */
  boolean hasOutput() {
    return outputs.values().stream().anyMatch(entry -> entry.part() != null);
  }

  boolean hasRows() {
    return !rows.isEmpty();
  }

  private Stream<ScriptPart> parts() {
    return entries.stream().flatMap(entry -> Stream.ofNullable(entry.part()));
  }
}
