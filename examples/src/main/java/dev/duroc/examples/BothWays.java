package dev.duroc.examples;

import dev.duroc.api.Translator;

/** Translates a query to Pig Latin without any data, and then that script to PostgreSQL's SQL. */
public final class BothWays {
  private BothWays() {}

  public static void main(String[] arguments) {
    Translator translator =
        Translator.withoutData().withoutComments().warningTo(System.err::println);
    String script = translator.toPigLatin("SELECT name FROM pigs WHERE kilos > 100");
    System.out.print(script);
    System.out.print(translator.toSql(script, "postgresql"));
  }
}
