package dev.duroc.format;

import dev.duroc.row.Words;
import dev.duroc.storage.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds where records start in the middle of a CSV file, whose line breaks may lie inside quotes.
 *
 * <p>Only a run of an odd number of quotes changes whether the text is inside a quoted field. After
 * a delimiter or a line break it opens a field or closes one. After anything else it either closes
 * one or is plain text, so the text is outside quotes whatever came before. The state at any point
 * thus follows from the quotes back to the last such run, which in a file that has quotes is near.
 */
final class RecordStarts {
  private static final int BLOCK_BYTES = 1 << 18;
  private static final int NEAR_BYTES = 1 << 12;

  /**
   * What a stretch of text does to the state.
   *
   * @param settles whether the state after it is the same whatever it was before
   * @param inside whether that state is inside quotes, or else whether the stretch turns it round
   */
  private record Effect(boolean settles, boolean inside) {}

  private final InputFile file;
  private final byte delimiter;
  private final ScanContext context;

  RecordStarts(InputFile file, byte delimiter, ScanContext context) {
    this.file = file;
    this.delimiter = delimiter;
    this.context = context;
  }

  /**
   * Of some ascending offsets at which lines start, those that start records. The first is known
   * to.
   */
  List<Long> among(List<Long> lines) {
    List<Long> starts = new ArrayList<>();
    boolean inside = false;
    for (int i = 1; i < lines.size(); i++) {
      Effect effect = effectOf(Math.max(lines.get(i - 1), lines.get(i) - NEAR_BYTES), lines.get(i));
      effect = effect.settles() ? effect : effectOf(lines.get(i - 1), lines.get(i));
      inside = effect.settles() ? effect.inside() : inside != effect.inside();
      if (!inside) {
        starts.add(lines.get(i));
      }
    }
    return starts;
  }

  /**
   * The effect of a stretch that ends a line. Quotes at its start are taken to follow a line break.
   */
  private Effect effectOf(long from, long to) {
    Effect effect = new Effect(false, false);
    byte[] block = new byte[(int) Math.min(BLOCK_BYTES, to - from) + Long.BYTES];
    byte previous = '\n';
    boolean odd = false;
    try (InputStream text = context.inputs().open(file, from)) {
      for (long left = to - from; left > 0; left -= BLOCK_BYTES) {
        context.checkCancelled();
        int length = text.readNBytes(block, 0, (int) Math.min(BLOCK_BYTES, left));
        for (int at = 0; at < length; at++) {
          if (block[at] == '"') {
            odd = !odd;
            continue;
          } else if (odd) {
            boolean startsField = previous == delimiter || previous == '\n' || previous == '\r';
            effect =
                startsField
                    ? new Effect(effect.settles(), !effect.inside())
                    : new Effect(true, false);
            odd = false;
          }
          at = Words.indexOf(block, at, length, QuotedRecords.QUOTES) - 1;
          previous = block[at];
        }
      }
    } catch (IOException e) {
      throw TableErrors.unreadable(file, e);
    }
    return effect;
  }
}
