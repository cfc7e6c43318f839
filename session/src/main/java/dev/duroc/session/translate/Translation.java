package dev.duroc.session.translate;

import java.util.List;
import java.util.Map;

/**
 * A translated source.
 *
 * @param guarded whether it is Pig Latin with code for rows that most data does not have
 */
public record Translation(String text, boolean guarded) {
  /**
   * A SQL file, translated into the files of a folder.
   *
   * @param texts the scripts and the inserted rows, by the names of their files
   * @param dataFiles the files that the scripts load, relative to the data directory
   */
  public record Folder(Map<String, String> texts, List<String> dataFiles) {}
}
