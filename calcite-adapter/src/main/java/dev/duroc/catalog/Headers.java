package dev.duroc.catalog;

import com.google.common.collect.Iterables;

/** Holds the files of one table to one header, since their fields are read by position. */
final class Headers {
  private Headers() {}

  static void requireInEveryFile(DataDirectory directory, TableFiles files, Sample first) {
    String delimiter = String.valueOf(first.delimiter());
    String expected = String.join(delimiter, first.firstRow());
    for (String file : Iterables.skip(files.withRows(), 1)) {
      Sample other = Sample.read(directory, file, delimiter, first.quoted(), Sample.FOR_LAYOUT);
      if (other.width() > 0
          && !String.join(delimiter, other.firstRow()).equalsIgnoreCase(expected)) {
        throw TableErrors.differentHeaders(first, other);
      }
    }
  }
}
