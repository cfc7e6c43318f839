package dev.duroc.sql.function;

import dev.duroc.diagnostic.Span;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * A parser position that retains its {@link Span}, so that a call in a plan can report its source
 * location.
 */
public final class SourcePosition extends SqlParserPos {
  private static final long serialVersionUID = 1;

  private final Span span;

  private final boolean writtenCast;

  public SourcePosition(Span span) {
    this(span, false);
  }

  /** With {@code writtenCast}, the position of a cast that the user asked for. */
  public SourcePosition(Span span, boolean writtenCast) {
    super(0, 0);
    this.span = span;
    this.writtenCast = writtenCast;
  }

  public static boolean isWrittenCast(RexCall call) {
    return call.getParserPosition() instanceof SourcePosition at && at.writtenCast;
  }

  /** The source location of an expression, or {@link Span#NOWHERE}. */
  public static Span of(RexNode node) {
    return node instanceof RexCall call && call.getParserPosition() instanceof SourcePosition at
        ? at.span
        : Span.NOWHERE;
  }
}
