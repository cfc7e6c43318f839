package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.parse.ScriptReader;
import dev.duroc.latin.preprocess.ScriptParameters;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.latin.syntax.StringLiteral;
import dev.duroc.sql.Namespace;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.translate.pig.expression.Guards;
import dev.duroc.value.SqlTimeZone;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * Translates SQL queries into one script for stock Apache Pig 0.18, to be run in the data
 * directory. Each query is a section. Sections share their LOADs and DEFINEs, and their aliases
 * never clash.
 *
 * <pre>{@code
 * PigTranslator translator = PigTranslator.exact(SqlTimeZone.UTC, data);
 * translator.table("CREATE VIEW heavy", heavyPigs, "heavy", heavyPigs.columnNames());
 * translator.dump(translator.query("Question 1", names, "answer"));
 * String script = translator.finish(true).text();
 * }</pre>
 *
 * <p>A section keeps the SQL comments within the span that its query was prepared from. An
 * untranslatable construct is reported by a {@link DurocException}, after which the translator must
 * not be used again.
 */
public final class PigTranslator {
  private final PigScriptBuilder script;
  private final Map<String, Supplier<RelNode>> tables =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private final @Nullable GuardSelector selector;

  private PigTranslator(PigScriptBuilder script, @Nullable GuardSelector selector) {
    this.script = script;
    this.selector = selector;
  }

  /** Starts an exact script for a session in this time zone. */
  public static PigTranslator exact(SqlTimeZone zone, GivenData data) {
    return new PigTranslator(new PigScriptBuilder(zone, Style.EXACT, data), null);
  }

  /** Starts a textbook script, whose guards are chosen by trials on the data. */
  public static PigTranslator textbook(
      SqlTimeZone zone, GivenData data, TrialRunner runner, Consumer<Diagnostic> warnings) {
    return new PigTranslator(
        new PigScriptBuilder(zone, Style.TEXTBOOK, data),
        new GuardSelector(data, runner, warnings));
  }

  /**
   * Adds a section and returns the alias of its result, to pass to {@link #dump} or {@link #store}.
   *
   * @param label the section's heading, or null for none
   * @param name the preferred alias; it is changed if it is taken or is not valid in Pig
   */
  public String query(@Nullable String label, PlannedQuery query, String name) {
    return write(label, new Section(query, name, null)).alias();
  }

  /**
   * Adds a section as {@link #query} does, and lets later queries read its result as {@code name}
   * through {@link #tables}. Replaces any earlier table of that name.
   */
  public String table(
      @Nullable String label, PlannedQuery query, String name, List<String> columns) {
    Section section = new Section(query, name, columns);
    PigRelation rows = write(label, section);
    RelOptCluster cluster = query.plan().getCluster();
    RelDataType rowType =
        cluster
            .getTypeFactory()
            .createStructType(RelOptUtil.getFieldTypeList(query.plan().getRowType()), columns);
    tables.remove(name);
    tables.put(name, () -> new AliasScan(cluster, rowType, section));
    return rows.alias();
  }

  /** Removes a name from {@link #tables}, and returns whether it was present. */
  public boolean drop(String name) {
    return tables.remove(name) != null;
  }

  /**
   * A live view of the tables defined by {@link #table}, for the {@link Namespace} of later
   * queries.
   */
  public Namespace.Aliases tables() {
    return new Namespace.Aliases() {
      @Override
      public List<String> names() {
        return List.copyOf(tables.keySet());
      }

      @Override
      public RelNode plan(String name) {
        return requireNonNull(tables.get(name)).get();
      }
    };
  }

  /** Adds {@code DUMP alias}. */
  public void dump(String alias) {
    script.add(new Statement.Dump(Span.NOWHERE, Name.of(alias)));
  }

  /** Adds {@code STORE alias INTO 'path'}. Without a storer, fields are separated by tabs. */
  public void store(String alias, String path, @Nullable FunctionSpec storer) {
    script.add(new Statement.Store(Span.NOWHERE, Name.of(alias), StringLiteral.of(path), storer));
  }

  /** Puts a comment above the LOAD of a table that no section has read yet. */
  public void commentOnLoad(String table, String comment) {
    script.commentOnLoad(table, comment);
  }

  /** Says above its LOAD what is assumed of a table, which a textbook script says at its top. */
  public void assumeOnLoad(String table, String comment) {
    if (script.style() == Style.EXACT) {
      script.commentOnLoad(table, comment);
    }
  }

  /** Puts comments above the next section. */
  public void addHeading(List<String> lines) {
    script.addHeading(lines);
  }

  /** The script so far, with or without comments. */
  public PigScript finish(boolean comments) {
    PigScript finished = script.print(comments);
    requireParses(finished.text());
    return finished;
  }

  private PigRelation write(@Nullable String label, Section section) {
    PlannedQuery query = section.query();
    try {
      GuardSelector.Selection selection =
          selector == null
              ? GuardSelector.Selection.ALL
              : selector.select(section, guards -> alone(section, guards));
      section.use(selection);
      selection.assumed().forEach(script.assumptions()::add);
      return section.write(label, script, selection.guards().get());
    } catch (DurocException e) {
      throw e.orAt(query.text());
    } catch (StackOverflowError e) {
      throw Diagnostic.error(
              ErrorCode.LIMIT_EXCEEDED, "the query is nested too deeply to translate")
          .at(query.text())
          .toException();
    }
  }

  /** A script of one section, without comments, that ends in DUMP. */
  private String alone(Section section, Guards guards) {
    PigScriptBuilder trial = script.another();
    trial.add(
        new Statement.Dump(Span.NOWHERE, Name.of(section.write(null, trial, guards).alias())));
    return trial.print(/* comments= */ false).text();
  }

  private static void requireParses(String script) {
    ScriptParameters none =
        new ScriptParameters(
            (command, span) -> {
              throw new IllegalStateException("a translation ran the command " + command);
            });
    try {
      for (ScriptReader reader = new ScriptReader(new Source("translation", script), none);
          reader.hasNext(); ) {
        reader.next();
      }
    } catch (DurocException e) {
      if (e.diagnostic().code() == ErrorCode.LIMIT_EXCEEDED) {
        throw e.diagnostic().at(Span.NOWHERE).toException();
      }
      throw new IllegalStateException("a translation does not parse", e);
    }
  }
}
