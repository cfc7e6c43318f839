package dev.duroc.shell;

import dev.duroc.print.ControlCharacters;
import dev.duroc.session.CompletionSource;
import dev.duroc.session.FunctionHelp;
import dev.duroc.session.Session;
import dev.duroc.sqllexer.Quoting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.reader.Candidate;

/**
 * The completion candidates at one position: keywords, aliases, tables, fields, functions or paths.
 */
final class Completions {
  /** Finding a table's columns reads the start of its file, and completion must stay fast. */
  private static final int MAX_TABLES_READ = 12;

  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

  private final CompletionSource completionSource;
  private final CompletionContext at;
  private final boolean sql;
  private final Map<String, Candidate> offers = new LinkedHashMap<>();

  private Completions(CompletionSource completionSource, CompletionContext at) {
    this.completionSource = completionSource;
    this.at = at;
    this.sql = at.previous(1).sql();
  }

  static Collection<Candidate> at(
      CompletionContext completionContext, CompletionSource completionSource) {
    Completions completions = new Completions(completionSource, completionContext);
    completions.collect();
    return completions.offers.values();
  }

  private void collect() {
    String previous = at.previous(1).upperCase();
    if (at.path()) {
      offerPaths();
    } else if (at.before().isEmpty()) {
      offerKeywords(Keywords.FIRST);
    } else if (previous.equals("HELP") && at.before().size() == 1) {
      FunctionHelp.entries().forEach(function -> offer("functions", function.doc().names(), ""));
    } else if (previous.equals(".")) {
      offerAfterDot();
    } else if (at.before().size() == 1 && previous.equals("USE")) {
      offerNames("schemas", completionSource.schemas());
    } else if ((sql ? Keywords.BEFORE_TABLE : Keywords.BEFORE_RELATION).contains(previous)) {
      offerRelations(sql || Set.of("DESCRIBE", "EXPLAIN", "ILLUSTRATE").contains(previous));
    } else if (previous.equals("=") && at.before().size() == 2) {
      offerKeywords(Keywords.OPERATORS);
    } else {
      offerNames("fields", fieldsInScope());
    }
    if (offers.isEmpty() && !at.word().isEmpty() && !at.path() && !at.before().isEmpty()) {
      offerNames("fields", fieldsInScope());
      offerRelations(sql);
      offerKeywords(Keywords.of(sql));
      offerFunctions();
    }
  }

  /** Offers the tables of a schema, or the fields of a relation. */
  private void offerAfterDot() {
    String qualifier = at.previous(2).name();
    boolean wantsTable = Keywords.BEFORE_TABLE.contains(at.previous(3).upperCase());
    List<String> tables = completionSource.tablesIn(qualifier);
    List<String> own =
        completionSource.fieldsOf(
            at.previous(3).text().equals(".")
                ? at.previous(4).name() + "." + qualifier
                : qualifier);
    if (!tables.isEmpty() && (wantsTable || own.isEmpty())) {
      offerNames("tables", tables);
    } else {
      offerNames("fields", own.isEmpty() ? fieldsInScope() : own);
    }
  }

  private void offerFunctions() {
    for (FunctionHelp function : FunctionHelp.entries()) {
      if (function.sql() == sql) {
        offer(
            "functions",
            inTypedCase(function.doc().names(), sql),
            function.doc().parameters().isEmpty() ? "" : "(");
      }
    }
  }

  private void offerRelations(boolean tablesToo) {
    offerNames("aliases", completionSource.aliases());
    if (tablesToo) {
      offerNames("tables", completionSource.tables());
      offerNames(
          "schemas",
          completionSource.schemas().stream()
              .filter(schema -> !schema.equals(Session.SCHEMA))
              .toList());
    }
  }

  private void offerKeywords(Set<String> keywords) {
    offer("keywords", inTypedCase(keywords, /* anyCase= */ true), " ");
  }

  private void offerPaths() {
    for (String name : completionSource.filesIn(at.folder().isEmpty() ? "." : at.folder())) {
      if (!name.startsWith(".") || at.word().startsWith(".")) {
        boolean closes =
            at.quoted() && !name.endsWith("/") && !at.line().startsWith("'", at.cursor());
        offer("files", List.of(name), closes ? "'" : "");
      }
    }
  }

  /**
   * The fields of the relations that the statement mentions. A SELECT may not have mentioned any
   * yet.
   */
  private List<String> fieldsInScope() {
    List<String> tables = sql ? completionSource.tables() : List.of();
    List<String> relations =
        Stream.concat(completionSource.aliases().stream(), tables.stream()).toList();
    List<String> words =
        Stream.concat(at.before().stream(), at.after().stream()).map(ShellToken::name).toList();
    List<String> named = new ArrayList<>();
    relations.stream()
        .filter(name -> words.stream().anyMatch(sql ? name::equalsIgnoreCase : name::equals))
        .forEach(named::add);
    List<String> schemas = sql ? completionSource.schemas() : List.of();
    for (int i = 2; i < words.size(); i++) {
      if (words.get(i - 1).equals(".")
          && schemas.stream().anyMatch(words.get(i - 2)::equalsIgnoreCase)) {
        // It is not the table of that name which needs no qualifier.
        named.removeIf(words.get(i)::equalsIgnoreCase);
        named.add(words.get(i - 2) + "." + words.get(i));
      }
    }
    return (named.isEmpty() && sql ? relations : named)
        .stream()
            .limit(MAX_TABLES_READ)
            .flatMap(relation -> completionSource.fieldsOf(relation).stream())
            .toList();
  }

  /** Completes in lower case if the user is typing in lower case and the language allows it. */
  private List<String> inTypedCase(Collection<String> words, boolean anyCase) {
    boolean lowerCase = anyCase && at.word().chars().anyMatch(Character::isLowerCase);
    return words.stream().map(word -> lowerCase ? word.toLowerCase(Locale.ROOT) : word).toList();
  }

  /** SQL needs quotes around a name such as {@code Unit Price} or {@code order}. */
  private void offerNames(String group, List<String> names) {
    boolean opened = at.word().startsWith("\"");
    for (String name : names) {
      boolean plain =
          PLAIN_NAME.matcher(name).matches()
              && !Keywords.of(true).contains(name.toUpperCase(Locale.ROOT));
      String written = opened || (sql && !plain) ? Quoting.identifier(name) : name;
      offer(group, opened ? written : name, written);
    }
  }

  private void offer(String group, List<String> names, String suffix) {
    names.forEach(name -> offer(group, name, name + suffix));
  }

  private void offer(String group, String name, String written) {
    if (name.regionMatches(true, 0, at.word(), 0, at.word().length())
        && ControlCharacters.escaped(name).equals(name)) {
      offers.putIfAbsent(name, new Candidate(written, name, group, null, null, null, false));
    }
  }
}
