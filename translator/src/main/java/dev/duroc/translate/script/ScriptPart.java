package dev.duroc.translate.script;

import com.google.common.collect.ImmutableList;
import com.google.common.graph.Traverser;
import dev.duroc.algebra.RelNodes;
import dev.duroc.translate.pig.PigTranslator;
import dev.duroc.translate.pig.Section;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;

/**
 * The part of a script that one statement becomes. It is planned once, and may be written into
 * several scripts. Compared by identity.
 */
final class ScriptPart {
  /** Writes what is done with the rows of an alias. */
  interface Output {
    Output NONE = (script, alias) -> {};

    void write(PigTranslator script, String alias);
  }

  /**
   * The comments above a part.
   *
   * @param label the heading, in a script of several parts
   * @param comments the user's comments, above the heading
   * @param notes the lines below the heading
   */
  record Heading(String label, List<String> comments, List<String> notes) {
    Heading(String label, List<String> comments) {
      this(label, comments, List.of());
    }

    Heading and(List<String> more) {
      return new Heading(label, comments, RelNodes.concat(notes, more));
    }
  }

  /**
   * What a part reads.
   *
   * @param parts the parts that define its views and changed tables
   * @param loadComments the comments for the LOAD of each table, by name
   * @param paths the files, folders and globs that it loads
   */
  record Inputs(
      List<ScriptPart> parts, Map<String, List<String>> loadComments, List<String> paths) {}

  private final Heading heading;
  private final Inputs inputs;
  private final Section section;
  private final Output output;

  ScriptPart(Heading heading, Inputs inputs, Section section, Output output) {
    this.heading = heading;
    this.inputs = inputs;
    this.section = section;
    this.output = output;
  }

  Inputs inputs() {
    return inputs;
  }

  RelNode scan() {
    return section.scan();
  }

  /** This part, after all those that it depends on. */
  List<ScriptPart> withDependencies() {
    return ImmutableList.copyOf(
        Traverser.<ScriptPart>forGraph(part -> part.inputs.parts()).depthFirstPostOrder(this));
  }

  /** Unless {@code withOutput}, the rows are only defined, for later parts to read. */
  void writeTo(PigTranslator script, boolean labelled, boolean withOutput) {
    script.addHeading(heading.comments());
    inputs.loadComments().forEach(script::setLoadComments);
    String alias = script.add(labelled ? heading.label() : null, heading.notes(), section);
    if (withOutput) {
      output.write(script, alias);
    }
  }
}
