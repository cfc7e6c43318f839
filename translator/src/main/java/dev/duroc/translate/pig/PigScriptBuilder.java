package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Dialect;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.translate.pig.expression.ForeignLetters;
import dev.duroc.translate.pig.expression.Guards;
import dev.duroc.translate.pig.expression.RexTranslator;
import dev.duroc.translate.pig.expression.ScriptAnnotations;
import dev.duroc.translate.pig.plan.NodeComment;
import dev.duroc.translate.print.StatementPrinter;
import dev.duroc.value.SqlTimeZone;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Accumulates the statements of a translated script, which {@link PigScriptPrinter} lays out. */
final class PigScriptBuilder implements ScriptAnnotations {
  static final String KEEPS_SELECTED = "Keep only the columns that SELECT asks for.";

  private final ScriptAliases aliases;
  private final PendingComments comments = new PendingComments();
  private final List<String> title = new ArrayList<>();
  private final Preamble preamble = new Preamble();
  private final List<Paragraph> body = new ArrayList<>();
  private final Map<Operator, String> loads = new HashMap<>();
  private final Map<String, List<String>> loadComments =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** The aliases that cannot be renamed, since they may have more than one consumer. */
  private final Set<String> shared = new HashSet<>();

  private final ForeignLetters letters = new ForeignLetters();
  private boolean splits;
  private boolean ignoresFields;

  private @Nullable Table latestTable;
  private final Map<Operator, String> assigned = new HashMap<>();
  private final SqlTimeZone zone;

  private final Style style;
  private final GivenData data;
  private final Function<Table, Optional<PlainFile>> plainFiles;
  private final Map<Section, PigRelation> written = new HashMap<>();
  private final Assumptions assumptions = new Assumptions();
  private final GuessedSchemas guessed;
  private Guards guards = Guards.keeping(guard -> true);
  private Dialect dialect = Dialect.POSTGRESQL;
  private boolean guarded;

  PigScriptBuilder(SqlTimeZone zone, Style style, GivenData data) {
    this(
        zone,
        style,
        data,
        CacheBuilder.newBuilder()
                .build(CacheLoader.from((Table table) -> PlainFile.of(table, data)))
            ::getUnchecked);
  }

  private PigScriptBuilder(
      SqlTimeZone zone,
      Style style,
      GivenData data,
      Function<Table, Optional<PlainFile>> plainFiles) {
    this.zone = zone;
    this.style = style;
    this.data = data;
    this.plainFiles = plainFiles;
    this.guessed = new GuessedSchemas(data);
    this.aliases = new ScriptAliases(style);
  }

  /** An empty script for the same data. */
  PigScriptBuilder another() {
    return new PigScriptBuilder(zone, style, data, plainFiles);
  }

  ScriptAliases aliases() {
    return aliases;
  }

  /** The comments on the next statement. */
  PendingComments comments() {
    return comments;
  }

  /** The user's comments before the first query. */
  List<String> title() {
    return title;
  }

  List<Paragraph> body() {
    return body;
  }

  /** Whether some section has code for rows that most data does not have. */
  boolean isGuarded() {
    return guarded;
  }

  Preamble preamble() {
    return preamble;
  }

  Style style() {
    return style;
  }

  GivenData data() {
    return data;
  }

  Optional<PlainFile> plainFile(Table table) {
    return plainFiles.apply(table);
  }

  /** The result of each section that the script has. */
  Map<Section, PigRelation> written() {
    return written;
  }

  GuessedSchemas guessed() {
    return guessed;
  }

  Assumptions assumptions() {
    return assumptions;
  }

  @Override
  public Guards guards() {
    return guards;
  }

  @Override
  public Dialect dialect() {
    return dialect;
  }

  /**
   * Starts a section. The comments before the script's first query go at the top of the script,
   * unless the section has a label.
   */
  void beginSection(@Nullable String label, Span query, Guards sectionGuards) {
    UserComments userComments = new UserComments(query);
    dialect = query.dialect();
    guards = sectionGuards;
    letters.addQuery(query.text());
    guessed.beginSection(query);
    aliases.beginSection(query);
    comments.beginSection(userComments);
    assigned.clear();
    if (label != null) {
      comments.addHeading(List.of(PigTranslator.heading(label)));
    }
    if (label == null && body.isEmpty()) {
      title.addAll(userComments.heading());
    } else {
      comments.addHeading(userComments.heading());
    }
  }

  /**
   * Adds {@code alias = operator}, unless the section already has that operator, and returns the
   * alias. The alias is {@code preferredName} if that is free, and otherwise a variant of it.
   */
  String assign(String preferredName, String subject, Operator operator) {
    String earlier = assigned.get(operator);
    if (earlier != null
        && !StatementPrinter.print(assignment(earlier, operator)).contains("RANDOM(")) {
      comments.discard();
      shared.add(earlier);
      splits();
      return earlier;
    }
    String alias = aliases.allocate(preferredName, subject, operator);
    add(recordAssignment(alias, operator));
    assigned.put(operator, alias);
    return alias;
  }

  /**
   * Adds a comment to the first statement that has a field's name, unless one of its comments has
   * that too.
   */
  void explainField(String field, String text) {
    Pattern name = Pattern.compile("(?<![\\w.])" + field + "\\b");
    body.stream()
        .filter(each -> name.matcher(StatementPrinter.print(each.statement())).find())
        .findFirst()
        .filter(
            each ->
                each.comments().stream().noneMatch(line -> line.endsWith(" called " + field + ".")))
        .ifPresent(each -> each.comments().add(text));
  }

  /** The key of the GROUP or CUBE that an alias names; empty for any other alias. */
  List<Expression> keyOf(String alias) {
    return assigned.entrySet().stream()
        .filter(entry -> entry.getValue().equals(alias))
        .map(Map.Entry::getKey)
        .<List<Expression>>map(
            operator ->
                operator instanceof Operator.Group group
                    ? group.inputs().get(0).keys()
                    : operator instanceof Operator.Cube cube
                        ? cube.dimensions().get(0).fields()
                        : operator instanceof Operator.Filter filter
                                && filter.input() instanceof Name input
                            ? keyOf(input.text())
                            : List.of())
        .findFirst()
        .orElse(List.of());
  }

  boolean hasLoad(Operator load) {
    return loads.containsKey(load);
  }

  /** Adds a statement that reads a table's files, unless the script has it already. */
  String load(String preferredName, String table, NodeComment comment, Operator load) {
    if (loads.containsKey(load)) {
      splits();
    } else {
      comments.add(comment);
      loadComments.getOrDefault(table, List.of()).forEach(comments::explain);
      loads.put(load, aliases.allocate(preferredName));
      add(recordAssignment(requireNonNull(loads.get(load)), load));
    }
    String alias = requireNonNull(loads.get(load));
    shared.add(alias);
    return alias;
  }

  /** The table that was read last or, if none has been, one that is about to be read. */
  Optional<Table> latestTable() {
    return Optional.ofNullable(latestTable);
  }

  void setLatestTable(Table table) {
    latestTable = table;
  }

  /** Records that some relation has more than one consumer. */
  void splits() {
    splits = true;
  }

  /** Records that some statement reads a relation's rows but none of its fields. */
  void ignoresFields() {
    ignoresFields = true;
  }

  /** Prevents an alias from being renamed. */
  void share(String alias) {
    shared.add(alias);
  }

  void setLoadComments(String table, List<String> lines) {
    loadComments.put(table, lines);
  }

  void add(Statement statement) {
    body.add(comments.attachTo(statement, body.isEmpty() ? List.of() : Util.last(body).sql()));
  }

  /**
   * Renames a relation if the last statement defines it and it is not shared. Returns the resulting
   * alias.
   */
  String rename(String alias, String preferredName) {
    Paragraph last = body.get(body.size() - 1);
    if (shared.contains(alias)
        || !(last.statement() instanceof Statement.Assign assign)
        || !assign.alias().text().equals(alias)) {
      return alias;
    }
    aliases.release(alias);
    String name = aliases.allocate(preferredName);
    assigned.put((Operator) assign.value(), name);
    body.set(body.size() - 1, last.with(recordAssignment(name, (Operator) assign.value())));
    return name;
  }

  /** Ends a section and returns the alias of its result. */
  String endSection(String alias, String preferredName) {
    guarded |= !guards.written().isEmpty();
    aliases.endSection();
    if (splits && ignoresFields) {
      preamble.set(
          "pig.optimizer.rules.disabled",
          "ColumnMapKeyPrune",
          "Pig can loop for ever if it prunes all the fields of a relation that has another reader.");
    }
    Paragraph last = body.get(body.size() - 1);
    if (last.comments().isEmpty()
        && last.heading().isEmpty()
        && last.statement() instanceof Statement.Assign assign
        && assign.value() instanceof Operator.Foreach) {
      last.comments().add(KEEPS_SELECTED);
    }
    String name = rename(alias, preferredName);
    shared.add(name);
    return name;
  }

  /**
   * Returns annotations that collect their notes in {@code later}, for a statement that has not
   * been written yet.
   */
  ScriptAnnotations deferringNotesTo(List<String> later) {
    return new DeferredNotes(this, later);
  }

  private Statement recordAssignment(String alias, Operator operator) {
    if (style == Style.TEXTBOOK) {
      guessed.add(alias, operator);
    }
    return assignment(alias, operator);
  }

  private static Statement assignment(String alias, Operator operator) {
    return new Statement.Assign(Span.NOWHERE, Name.of(alias), operator);
  }

  @Override
  public void note(String difference) {
    comments.note(difference);
  }

  @Override
  public void caveat(String difference) {
    if (style == Style.EXACT) {
      note(difference);
    }
  }

  @Override
  public void define(String name, FunctionSpec function) {
    preamble.define(name, function);
  }

  @Override
  public void ignoreTimeZone() {
    preamble.set(
        "pig.datetime.default.tz",
        "+00:00",
        "Compute in UTC, so that every day has 24 hours, as it does in SQL.");
  }

  @Override
  public void requireUtc() {
    if (!zone.isUtc()) {
      throw RexTranslator.unsupported("this use of TIMESTAMPTZ")
          .because("the script would compute in UTC, and the session's zone is " + zone.name())
          .fix("set the time zone to UTC")
          .toException();
    }
    ignoreTimeZone();
  }

  @Override
  public ForeignLetters letters() {
    return letters;
  }
}
