package dev.duroc.algebra;

import com.google.common.collect.ImmutableMap;
import dev.duroc.diagnostic.Span;
import java.io.Serializable;
import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.jspecify.annotations.Nullable;

/**
 * Pig's STREAM: writes the rows of its input as text, in order, to a command, and reads what the
 * command writes as a scan does.
 */
public final class PigStream extends SingleRel {
  /**
   * What to run.
   *
   * @param inputFile the file that the command reads, or null for its standard input
   * @param outputFile the file that the command writes, or null for its standard output
   * @param files what the command needs in its working directory, by the name it has there
   */
  public record Command(
      String text,
      Span span,
      @Nullable String inputFile,
      @Nullable String outputFile,
      ImmutableMap<String, FileLocation> files)
      implements Serializable {}

  private final Command command;
  private final TextOutputFormat layout;
  private final FileScan output;

  /** A pipe whose rows are those of {@code output}. */
  public PigStream(RelNode input, Command command, TextOutputFormat layout, FileScan output) {
    super(input.getCluster(), input.getCluster().traitSetOf(Convention.NONE), input);
    this.command = command;
    this.layout = layout;
    this.output = output;
    this.rowType = output.getRowType();
  }

  public Command command() {
    return command;
  }

  /** How the input is written. */
  public TextOutputFormat layout() {
    return layout;
  }

  /** How the command's output is read. Its location means nothing. */
  public FileScan output() {
    return output;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new PigStream(sole(inputs), command, layout, output);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("command", command.text());
  }

  @Override
  public boolean deepEquals(@Nullable Object other) {
    return super.deepEquals(other)
        && other instanceof PigStream stream
        && output.equals(stream.output);
  }
}
