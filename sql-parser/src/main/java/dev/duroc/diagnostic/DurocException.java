package dev.duroc.diagnostic;

/**
 * Carries a {@link Diagnostic} to the code that displays it. It represents a problem that the user
 * can fix; Duroc's own bugs throw {@link IllegalStateException}.
 */
public final class DurocException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Diagnostic diagnostic;

  DurocException(Diagnostic diagnostic) {
    this.diagnostic = diagnostic;
  }

  public Diagnostic diagnostic() {
    return diagnostic;
  }

  /** Returns this exception positioned at {@code span}, unless it already has a position. */
  public DurocException orAt(Span span) {
    return diagnostic.hasPosition() ? this : withDiagnostic(diagnostic.at(span));
  }

  /** Returns a copy of this exception with an additional note. */
  public DurocException withNote(String note) {
    return withDiagnostic(diagnostic.note(note));
  }

  private DurocException withDiagnostic(Diagnostic other) {
    DurocException changed = other.toException();
    changed.initCause(getCause());
    return changed;
  }

  @Override
  public String getMessage() {
    return diagnostic.render();
  }
}
