package dev.duroc.play;

import com.google.common.base.Splitter;
import java.util.List;

/** A playground exercise: a question, and a query that answers it. */
record Exercise(String title, String question, String solution) {
  /**
   * Parses paragraphs that each start with one comment line for the title and one for the question.
   */
  static List<Exercise> in(String text) {
    return Splitter.on("\n\n")
        .splitToStream(text)
        .map(paragraph -> Splitter.on('\n').limit(3).splitToList(paragraph))
        .map(lines -> new Exercise(comment(lines.get(0)), comment(lines.get(1)), lines.get(2)))
        .toList();
  }

  private static String comment(String line) {
    return line.substring("-- ".length());
  }
}
