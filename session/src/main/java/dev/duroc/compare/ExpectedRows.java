package dev.duroc.compare;

import java.util.List;

/**
 * The rows that a right answer may give. Rows that tie may come in any order, and a LIMIT that cuts
 * through them may keep any.
 *
 * @param ties the runs of rows that tie, in order, as far as the limit reaches
 * @param skip how many rows of those runs come before the result
 * @param count how many rows the result has
 */
record ExpectedRows(List<List<TestRow>> ties, long skip, int count) {
  /** One right result. */
  List<TestRow> rows() {
    return ties.stream().flatMap(List::stream).skip(skip).limit(count).toList();
  }

  boolean allows(List<TestRow> answer) {
    if (answer.size() != count) {
      return false;
    }
    long start = -skip;
    for (List<TestRow> tie : ties) {
      long end = start + tie.size();
      if (!ValueNormalizer.within(answer.subList(inResult(start), inResult(end)), tie)) {
        return false;
      }
      start = end;
    }
    return true;
  }

  private int inResult(long place) {
    return (int) Math.max(0, Math.min(count, place));
  }
}
