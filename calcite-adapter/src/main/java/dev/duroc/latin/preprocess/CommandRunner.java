package dev.duroc.latin.preprocess;

import dev.duroc.diagnostic.Span;

/** Runs the backtick commands in parameter values, or refuses to. */
public interface CommandRunner {
  /**
   * Runs a shell command and returns its standard output.
   *
   * @param span the command's source position
   * @throws dev.duroc.diagnostic.DurocException if the command is not allowed, or fails
   */
  String run(String command, Span span);
}
