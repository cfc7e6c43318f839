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
 * Pig's STREAM: writes its input rows to a command as text, in order, and reads the command's
 * output as a scan reads a file.
 */
public final class PigStream extends SingleRel {
  /**
   * The external command to run.
   *
   * @param inputFile the file that the command reads, or null for its standard input
   * @param outputFile the file that the command writes, or null for its standard output
   * @param files the files that the command needs in its working directory, keyed by their names
   *     there
   */
  public record Command(
      String text,
      Span span,
      @Nullable String inputFile,
      @Nullable String outputFile,
      ImmutableMap<String, FileLocation> files)
      implements Serializable {}

  private final Command command;
  private final TextOutputFormat inputFormat;
  private final FileScan output;

  /** Creates a STREAM whose result rows are described by {@code output}. */
  public PigStream(RelNode input, Command command, TextOutputFormat inputFormat, FileScan output) {
    super(input.getCluster(), input.getCluster().traitSetOf(Convention.NONE), input);
    this.command = command;
    this.inputFormat = inputFormat;
    this.output = output;
    this.rowType = output.getRowType();
  }

  public Command command() {
    return command;
  }

  /** The format in which the input rows are written to the command. */
  public TextOutputFormat inputFormat() {
    return inputFormat;
  }

  /** The scan that parses the command's output. Its location is unused. */
  public FileScan output() {
    return output;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new PigStream(sole(inputs), command, inputFormat, output);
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
