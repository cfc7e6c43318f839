package dev.duroc.udf.classpath;

import dev.duroc.udf.spec.UdfSpec;
import java.util.regex.Pattern;

/**
 * The classes that a confined session may use. None of them opens a file, host or class named by
 * its input.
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
          ) | dev\\.duroc\\.udf\\.classpath\\.PigDump""",
          Pattern.COMMENTS);

  private AllowList() {}

  public static boolean has(String className) {
    return ALLOWED.matcher(className).matches();
  }

  /**
   * Whether a class is safe as a loader. BinStorage is not: it instantiates any class that its
   * argument or its file names.
   */
  public static boolean mayLoad(UdfSpec loader) {
    return !loader.className().endsWith(".BinStorage");
  }
}
