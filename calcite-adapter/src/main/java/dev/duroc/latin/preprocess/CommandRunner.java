package dev.duroc.latin.preprocess;

import dev.duroc.diagnostic.Span;

/** Runs the commands that parameters hold in backticks, or refuses to. */
public interface CommandRunner {
  /**
   * The standard output of a shell command.
   *
   * @param span where the user wrote it
   * @throws dev.duroc.diagnostic.DurocException if the command is not allowed, or fails
   */
  String run(String command, Span span);
}
