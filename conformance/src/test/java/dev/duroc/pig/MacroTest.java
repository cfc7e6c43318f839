package dev.duroc.pig;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import dev.duroc.cli.ScriptFolder;
import java.io.IOException;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Macros, IMPORT and parameters. Rows and schemas are those of Apache Pig 0.18. */
class MacroTest extends ScriptFolder {
  private static final String FIRST =
      "DEFINE first(r, n) RETURNS o { t = ORDER $r BY id; $o = LIMIT t $n; };\n";

  @Test
  void privateAliasesHavePigsNames() throws IOException {
    assertThat(
            run("""
        DEFINE inner_count(r) RETURNS o { kept = FILTER $r BY id > 0; $o = GROUP kept ALL; };
        DEFINE both(r, key) RETURNS o {
          t = FOREACH $r GENERATE $key AS k; u = FOREACH t GENERATE *; j = JOIN t BY k, u BY k;
          $o = FOREACH j GENERATE t::k;
        };
        DEFINE wrap(r) RETURNS o { g = inner_count($r); $o = FOREACH g GENERATE $1.id; };
        x = both(e, name); y = both(e, $0); z = wrap(e); DESCRIBE x; DESCRIBE y;
        DESCRIBE macro_wrap_macro_inner_count_kept_0_0;""")
                .out())
        .isEqualTo(
            """
        x: {macro_both_t_0::k: chararray}
        y: {macro_both_t_1::k: int}
        macro_wrap_macro_inner_count_kept_0_0: {id: int,name: chararray,dno: int}
        """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x = first(e, 1); " + FIRST,
        "x = first(e, 1); IMPORT 'lib/first.pig';",
        "IMPORT 'lib/first.pig'; IMPORT 'lib/first.pig'; x = first(e, 1);",
        "SET pig.import.search.path 'none,lib'; IMPORT 'first.pig'; x = first(e, '1');",
        "DEFINE where(r, test) RETURNS o { $o = FILTER $r BY $test; } x = where(e, 'name == \\'Ann\\'');",
        "DEFINE one(r) RETURNS o {\n%default n 1\n$o = LIMIT $r $n; }; x = one(e);",
        "x = FILTER e BY\n%declare semicolon ';'\n name != '$semicolon' AND id % 2 == 1;"
      })
  void findsAnn(String script) throws IOException {
    write("lib/first.pig", "\uFEFF-- Saved on Windows.\r\n" + FIRST.replace("; ", ";\r\n"));
    assertThat(run(script + "\nDUMP x;")).isEqualTo(new Outcome(0, "(1,Ann,10)\n", ""));
  }

  @Test
  void aMistakeIsShownInTheBodyAndAtTheCall() throws IOException {
    write("m.pig", "DEFINE sorted(r, key) RETURNS o {\n  $o = ORDER $r BY $key;\n};\n");
    assertThat(run("IMPORT 'm.pig';\nx = sorted(e, nme);").errors())
        .isEqualTo(
            """
        error: no field named `nme` (m.pig:2:20)
        2 |   $o = ORDER $r BY $key;
          |                    ^^^^ `e` has id:int, name:chararray, dno:int
          = did you mean `name`?
          = in the macro that a.pig:3:1 calls: x = sorted(e, nme);
        """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      x, y = first(e, 1); | the macro `first` returns 1 relation (a.pig:3:1)
      x = first(e); | the macro `first` takes 2 arguments (a.pig:3:1)
      DEFINE first() RETURNS void { }; | two macros are called `first` (a.pig:3:8)
      DEFINE m() RETURNS o { t = LOAD 'x'; }; | the macro `m` never defines its result `o` (a.pig:3:20)
      DEFINE m() RETURNS o { $o = LIMIT e 1; }; x = m(); | the macro `m` has no relation named `e` (a.pig:3:35)
      DEFINE m(r) RETURNS void { DUMP $r; }; m(e); | a macro cannot contain this statement (a.pig:3:28)
      DEFINE m(r) RETURNS o { $o = m($r); }; x = m(e); | the macro `m` calls itself (a.pig:3:25)
      IMPORT 'none.pig'; | no file or folder named `none.pig` (a.pig:3:8)
      """)
  void refuses(String script, String message) throws IOException {
    assertThat(run(FIRST + script).errors()).startsWith("error: " + message);
  }

  @Test
  void expansionHasLimits() throws IOException {
    IntFunction<String> doubling =
        i -> "DEFINE m%d(a) RETURNS void { m%d('$a$a'); };".formatted(i, i + 1);
    IntFunction<String> nesting =
        i -> "DEFINE m%d(a) RETURNS void { m%d(1); };".formatted(i, i + 1);
    assertThat(
            run(IntStream.range(0, 200).mapToObj(doubling).collect(joining("\n")) + "m0(1);")
                .errors())
        .contains("too much");
    assertThat(
            run(IntStream.range(0, 200).mapToObj(nesting).collect(joining("\n")) + "m0(1);")
                .errors())
        .startsWith("error: macros and IMPORTs nest too deeply");
  }

  @Test
  void aLoadInAMacroWaitsForAStoreBeforeItsCall() throws IOException {
    assertThat(
            run("""
        DEFINE copy() RETURNS void { a = LOAD 'out/*'; STORE a INTO 'copy'; };
        STORE e INTO 'out/1'; copy(); cat copy""")
                .out())
        .isEqualTo("1\tAnn\t10\n2\tBo\t20\n");
  }

  @Test
  void aDryRunWritesWhatWouldRun() throws IOException {
    assertThat(
            run(FIRST + "%default n 2\nx = first(e, $n); -- $kept\nSTORE x INTO 'out';", "-r")
                .status())
        .isZero();
    assertThat(folder.resolve("a.pig.substituted"))
        .content()
        .endsWith(FIRST + "\nx = first(e, 2); -- $kept\nSTORE x INTO 'out';");
    assertThat(folder.resolve("a.pig.expanded"))
        .content()
        .endsWith(
            """
        macro_first_t_0 = ORDER e BY id;
        x = LIMIT macro_first_t_0 2;
        STORE x INTO 'out';
        """);
    assertThat(folder.resolve("out")).doesNotExist();
  }
}
