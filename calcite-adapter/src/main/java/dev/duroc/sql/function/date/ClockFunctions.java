package dev.duroc.sql.function.date;

import static dev.duroc.sql.function.base.Overload.Trait.CONTEXTUAL;
import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.Overload.Trait.VOLATILE;
import static dev.duroc.sql.function.base.TypeFamily.DATE;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.base.TypeFamily.TIME;
import static dev.duroc.sql.function.base.TypeFamily.TIMESTAMP;
import static dev.duroc.sql.function.base.TypeFamily.TIMESTAMPTZ;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.help.FunctionCategory;
import dev.duroc.help.FunctionDoc;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.value.Timestamps;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions that return the current date and time, in the session's zone. */
public final class ClockFunctions {
  private ClockFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(ClockFunctions.class, FunctionCategory.DATES);
    family
        .function("CURRENT_DATE", "Today.")
        .implementedBy("today", List.of(), DATE, CONTEXTUAL)
        .example("CURRENT_DATE", FunctionDoc.VARIES);
    family
        .function("CURDATE()", "Today.")
        .sameAs("CURRENT_DATE")
        .example("CURDATE()", FunctionDoc.VARIES);
    family
        .function("LOCALTIME", "The time of day when the transaction started.")
        .implementedBy("timeOfDay", List.of(INTEGER), TIME, CONTEXTUAL)
        .optional(1)
        .example("LOCALTIME", FunctionDoc.VARIES);
    family
        .function(
            "CURRENT_TIME",
            "The time of day when the transaction started, printed with the zone's offset.")
        .implementedBy("timeOfDay", List.of(INTEGER), TIME, CONTEXTUAL)
        .optional(1)
        .example("CURRENT_TIME", FunctionDoc.VARIES);
    family
        .function("CURTIME()", "The time of day when the transaction started.")
        .sameAs("LOCALTIME")
        .example("CURTIME()", FunctionDoc.VARIES);
    family
        .function("CURRENT_TIMESTAMP", "The instant when the transaction started.")
        .implementedBy("now", List.of(INTEGER), TIMESTAMPTZ, CONTEXTUAL)
        .optional(1)
        .example("CURRENT_TIMESTAMP", FunctionDoc.VARIES);
    family
        .function("NOW()", "The instant when the transaction started.")
        .orCalled("TRANSACTION_TIMESTAMP")
        .sameAs("CURRENT_TIMESTAMP")
        .example("NOW()", FunctionDoc.VARIES);
    family
        .function("STATEMENT_TIMESTAMP()", "The instant when the statement started.")
        .implementedBy("statementStart", List.of(), TIMESTAMPTZ, CONTEXTUAL)
        .example("STATEMENT_TIMESTAMP()", FunctionDoc.VARIES);
    family
        .function("LOCALTIMESTAMP", "The local date and time when the transaction started.")
        .implementedBy("localNow", List.of(INTEGER), TIMESTAMP, CONTEXTUAL)
        .optional(1)
        .example("LOCALTIMESTAMP", FunctionDoc.VARIES);
    family
        .function("CLOCK_TIMESTAMP()", "The current instant, which advances during a statement.")
        .implementedBy("clock", List.of(), TIMESTAMPTZ, VOLATILE)
        .example("CLOCK_TIMESTAMP()", FunctionDoc.VARIES);
    family
        .function("TIMEOFDAY()", "The current instant, as text.")
        .implementedBy("clockText", List.of(), TEXT, VOLATILE, CONTEXTUAL, MAY_BE_NULL)
        .example("TIMEOFDAY()", FunctionDoc.VARIES);
    return family;
  }

  public static int today(FunctionContext context) {
    return Timestamps.toDate(localNow(context));
  }

  public static long timeOfDay(FunctionContext context) {
    return Timestamps.timeOfDay(localNow(context));
  }

  public static long timeOfDay(FunctionContext context, int places) {
    return rounded(TemporalType.TIME, timeOfDay(context), places);
  }

  public static long now(FunctionContext context) {
    return context.sqlClock().start();
  }

  public static long now(FunctionContext context, int places) {
    return rounded(TemporalType.TIMESTAMPTZ, now(context), places);
  }

  public static long statementStart(FunctionContext context) {
    return context.sqlClock().statementStart();
  }

  public static long localNow(FunctionContext context) {
    return context.sqlClock().localStart();
  }

  public static long localNow(FunctionContext context, int places) {
    return rounded(TemporalType.TIMESTAMP, localNow(context), places);
  }

  public static long clock() {
    return Timestamps.of(Instant.now());
  }

  public static @Nullable String clockText(FunctionContext context) {
    return FormattingFunctions.toChar(context, clock(), "Dy Mon DD HH24:MI:SS.US YYYY TZ");
  }

  private static long rounded(TemporalType type, long value, int places) {
    return (Long) type.fit(value, type.withModifiers(List.of(places)).precision(), 0);
  }
}
