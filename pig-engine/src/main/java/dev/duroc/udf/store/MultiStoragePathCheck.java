package dev.duroc.udf.store;

import com.google.common.base.Splitter;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.udf.spec.UdfErrors;
import dev.duroc.udf.spec.UdfSpec;
import dev.duroc.value.Tuple;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * MultiStorage names folders after values in its rows. This checks that those names cannot escape
 * its output directory.
 */
final class MultiStoragePathCheck {
  private static final Pattern UNSAFE_NAME = Pattern.compile("(?s)|\\.\\.|_temporary|.*[:\\\\].*");

  private MultiStoragePathCheck() {}

  /** Returns a check to apply to each row before {@code storer} receives it. */
  static Consumer<Tuple> checker(UdfSpec storer) {
    if (!storer.className().equals("org.apache.pig.piggybank.storage.MultiStorage")) {
      return row -> {};
    }
    List<Integer> keys =
        Splitter.on(',')
            .omitEmptyStrings()
            .splitToStream(storer.arguments().get(1))
            .map(Integer::valueOf)
            .toList();
    return row -> {
      for (int key : keys) {
        String name = String.valueOf(key < 0 ? null : row.get(key));
        if (UNSAFE_NAME.matcher(name).matches()) {
          throw Diagnostic.error(
                  ErrorCode.BAD_VALUE, "MultiStorage cannot name a folder " + UdfErrors.show(name))
              .at(storer.span())
              .because("that is field " + key + " of " + UdfErrors.show(row))
              .fix("replace such values first, or FILTER their rows out")
              .toException();
        }
      }
    };
  }
}
