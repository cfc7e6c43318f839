package dev.duroc.udf.classpath;

import dev.duroc.udf.spec.UdfSpec;
import java.util.regex.Pattern;

/**
 * The classes that a confined session may name: none opens a file, a host or a class it is told.
 */
public final class AllowList {
  private static final Pattern ALLOWED =
      Pattern.compile(
          """
          org\\.apache\\.pig\\.(
            builtin\\.(?!\\w*Invoke|FunctionWrapper|Hive|Avro|Trevni|Orc|Parquet|Bloom$)\\w+
            # LookupInFiles opens the files that it is given, and XPath those that a document names.
            | piggybank\\.evaluation\\.(?!xml\\.|string\\.LookupInFiles)[\\w.]+
            | piggybank\\.storage\\.(CSVExcelStorage|CSVLoader|FixedWidthLoader|FixedWidthStorer
              |MultiStorage|MyRegExLoader|XMLLoader|apachelog\\.\\w+)
          ) | dev\\.duroc\\.udf\\.PigDump""",
          Pattern.COMMENTS);

  private AllowList() {}

  public static boolean has(String className) {
    return ALLOWED.matcher(className).matches();
  }

  /** BinStorage makes an object of any class that its argument, or its file, names. */
  public static boolean mayLoad(UdfSpec loader) {
    return !loader.className().endsWith(".BinStorage");
  }
}
