package dev.duroc.translate.pig;

import java.util.Map;
import org.apache.calcite.rel.RelNode;

/** Runs queries and scripts on the given data, so that their rows can be compared. */
public interface TrialRunner {
  /** The rows of a query or a script. */
  interface Rows {
    /** Whether a script that ends in DUMP gives these rows. One that fails does not. */
    boolean areGivenBy(String script);
  }

  /**
   * Runs a query.
   *
   * @param unwritten the content of the files that the script will read but that do not exist yet
   * @throws DurocException if the query fails, takes too long, or has too many rows to compare
   */
  Rows ofQuery(RelNode plan, Map<String, byte[]> unwritten);

  /** Like {@link #ofQuery}, for a script that ends in DUMP. */
  Rows ofScript(String script, Map<String, byte[]> unwritten);
}
