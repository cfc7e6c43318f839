package dev.duroc.sql.function;

import static dev.duroc.sql.function.base.Overload.Trait.VOLATILE;
import static dev.duroc.sql.function.base.TypeFamily.BIGINT;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;

import dev.duroc.catalog.Catalog;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.help.FunctionCategory;
import dev.duroc.help.FunctionDoc;
import dev.duroc.help.Version;
import dev.duroc.sql.function.base.FunctionFamily;
import java.util.List;

/** Functions that let a client identify the system, user and database that it is connected to. */
public final class SessionFunctions {
  /** Stands for the CURRVAL of a sequence from which the session has taken no number. */
  public static final String UNDEFINED_CURRVAL = "$CURRVAL";

  private SessionFunctions() {}

  static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(SessionFunctions.class, FunctionCategory.SESSION);
    family
        .function("VERSION()", "`Duroc`, and its version.")
        .implementedBy("version", List.of(), TEXT)
        .example("VERSION()", FunctionDoc.VARIES);
    family
        .function("CURRENT_USER", "The one user, since Duroc has no accounts.")
        .orCalled("SESSION_USER")
        .implementedBy("user", List.of(), TEXT)
        .example("CURRENT_USER", user());
    family
        .function("CURRENT_DATABASE()", "The one database, which is the data directory.")
        .orCalled("CURRENT_CATALOG")
        .implementedBy("database", List.of(), TEXT)
        .example("CURRENT_DATABASE()", database());
    family
        .overloads(UNDEFINED_CURRVAL)
        .implementedBy("undefinedCurrval", List.of(TEXT), BIGINT, VOLATILE);
    return family;
  }

  public static String version() {
    return "Duroc " + Version.NUMBER;
  }

  public static String user() {
    return "duroc";
  }

  public static String database() {
    return Catalog.DATABASE;
  }

  @SuppressWarnings("DoNotCallSuggester") // Generated code calls it.
  public static long undefinedCurrval(String sequence) {
    throw Diagnostic.error(
            ErrorCode.NOT_READY, "this session has taken no number from `" + sequence + "`")
        .fix("first insert a row without a value for its SERIAL column")
        .toException();
  }
}
