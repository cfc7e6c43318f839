package dev.duroc.runtime;

import java.io.Serializable;

/**
 * A program's use of an exchange. Each is among the program's constants, so that the same source
 * serves for other exchanges, and so that whatever runs the program can tell what to bring to it.
 */
public record ExchangeHandle(int exchange, Exchange.Kind kind, Role role) implements Serializable {
  /** What a task does with the exchange. */
  public enum Role {
    WRITES,
    /** Reads the records of its split. */
    READS,
    /** The same, but one by one, so that several tasks could each take some of them. */
    STREAMS,
    /** Looks keys up among all the records. */
    CONSULTS
  }
}
