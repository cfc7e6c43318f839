package dev.duroc.diagnostic;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * An error or a warning: what is wrong, where, why, and what to do about it.
 *
 * <pre>{@code
 * error: no field named `hist` (top.pig:2:26)
 * 2 | ranked = ORDER visits BY hist DESC;
 *   |                          ^^^^ `visits` has url:chararray, hits:int
 *   = did you mean `hits`?
 * }</pre>
 */
public record Diagnostic(
    ErrorCode code, String summary, Span span, @Nullable String cause, @Nullable String fix)
    implements Serializable {

  public static Diagnostic error(ErrorCode code, String summary) {
    return new Diagnostic(code, summary, Span.NOWHERE, null, null);
  }

  public static Diagnostic warning(String summary) {
    return error(ErrorCode.WARNING, summary);
  }

  public static Diagnostic fileWarning(String summary) {
    return error(ErrorCode.FILE_WARNING, summary);
  }

  /**
   * Creates the error for a valid feature that Duroc does not support, such as {@code "STREAM"}.
   */
  public static Diagnostic unsupported(String feature) {
    return error(ErrorCode.UNSUPPORTED, feature + " is not yet supported");
  }

  /** Creates the warning for something that Duroc runs but Apache Pig does not. */
  public static Diagnostic notInPig(String feature) {
    return error(ErrorCode.NOT_IN_PIG, "Pig would refuse " + feature);
  }

  public Diagnostic at(Span where) {
    return new Diagnostic(code, summary, where, cause, fix);
  }

  /** Sets the diagnostic's position, unless it already has one. */
  public Diagnostic orAt(Span where) {
    return hasPosition() ? this : at(where);
  }

  public Diagnostic because(String why) {
    return new Diagnostic(code, summary, span, why, fix);
  }

  public Diagnostic fix(String how) {
    return new Diagnostic(code, summary, span, cause, how);
  }

  /** Adds a line above the fix. */
  public Diagnostic note(String fact) {
    return fix(fix == null ? fact : fact + "\n" + fix);
  }

  public Diagnostic asWarning() {
    return new Diagnostic(ErrorCode.WARNING, summary, span, cause, fix);
  }

  public boolean hasPosition() {
    return !span.equals(Span.NOWHERE);
  }

  public boolean isWarning() {
    return code == ErrorCode.WARNING
        || code == ErrorCode.FILE_WARNING
        || code == ErrorCode.NOT_IN_PIG;
  }

  public DurocException toException() {
    return new DurocException(this);
  }

  /** Formats the diagnostic as in the class comment, without a final line break. */
  public String render() {
    return DiagnosticRenderer.render(this);
  }
}
