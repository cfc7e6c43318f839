package dev.duroc.dialect;

import static dev.duroc.dialect.Feature.ALIASES_IN_WHERE;
import static dev.duroc.dialect.Feature.ASSIGNED_ALIASES;
import static dev.duroc.dialect.Feature.BACKSLASH_ESCAPES;
import static dev.duroc.dialect.Feature.BARE_COLUMNS;
import static dev.duroc.dialect.Feature.BARE_COLUMNS_FOLLOW_EXTREME;
import static dev.duroc.dialect.Feature.BRACKETED_NAMES;
import static dev.duroc.dialect.Feature.CHOSEN_QUOTES;
import static dev.duroc.dialect.Feature.COLLATED_SORTS;
import static dev.duroc.dialect.Feature.COLLATIONS;
import static dev.duroc.dialect.Feature.COMMA_BINDS_AS_JOIN;
import static dev.duroc.dialect.Feature.COMPOUND_ASSIGNMENTS;
import static dev.duroc.dialect.Feature.DDL_COMMITS;
import static dev.duroc.dialect.Feature.DECLARED_SCALES;
import static dev.duroc.dialect.Feature.DOUBLE_QUOTED_STRINGS;
import static dev.duroc.dialect.Feature.EMPTY_FIELD_IS_NULL;
import static dev.duroc.dialect.Feature.EMPTY_STRING_IS_NULL;
import static dev.duroc.dialect.Feature.FIRST_ROW_OF_SUBQUERY;
import static dev.duroc.dialect.Feature.FLAT_COMMENTS;
import static dev.duroc.dialect.Feature.HASH_COMMENTS;
import static dev.duroc.dialect.Feature.HASH_IN_NAMES;
import static dev.duroc.dialect.Feature.HASH_MEANS_TEMPORARY;
import static dev.duroc.dialect.Feature.HAVING_FILTERS_RESULT;
import static dev.duroc.dialect.Feature.IMPLICIT_RECURSION;
import static dev.duroc.dialect.Feature.IMPLICIT_TRANSACTIONS;
import static dev.duroc.dialect.Feature.INSERT_SKIPS_IDENTITY;
import static dev.duroc.dialect.Feature.MIXED_TYPES_ARE_TEXT;
import static dev.duroc.dialect.Feature.NESTED_AGGREGATES;
import static dev.duroc.dialect.Feature.NO_DOUBLED_QUOTES;
import static dev.duroc.dialect.Feature.NULLS_SORT_LOW;
import static dev.duroc.dialect.Feature.OPTIONAL_FROM_IN_DELETE;
import static dev.duroc.dialect.Feature.OPTIONAL_JOIN_CONDITIONS;
import static dev.duroc.dialect.Feature.OPTIONAL_SEMICOLONS;
import static dev.duroc.dialect.Feature.PARTIAL_MODIFY;
import static dev.duroc.dialect.Feature.QUOTED_NAME_MAY_BE_STRING;
import static dev.duroc.dialect.Feature.ROWNUM_AND_OUTER_MARKS;
import static dev.duroc.dialect.Feature.SEQUENTIAL_ASSIGNMENTS;
import static dev.duroc.dialect.Feature.STRING_ALIASES;
import static dev.duroc.dialect.Feature.TARGET_IN_FROM;
import static dev.duroc.dialect.Feature.TRUNCATING_ASSIGNMENT;
import static dev.duroc.dialect.Feature.TYPE_AFFINITY;
import static dev.duroc.dialect.Feature.WIDE_INTEGERS;
import static dev.duroc.dialect.Feature.ZERO_IS_NEXT_SERIAL;

import com.google.common.base.Enums;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A dialect of SQL. A source has one, which is settled before it is parsed. */
public enum Dialect {
  POSTGRESQL(new Definition("PostgreSQL")),

  MYSQL(
      new Definition("MySQL")
          .has(
              BACKSLASH_ESCAPES,
              DOUBLE_QUOTED_STRINGS,
              HASH_COMMENTS,
              FLAT_COMMENTS,
              STRING_ALIASES)
          .has(OPTIONAL_JOIN_CONDITIONS, NULLS_SORT_LOW, HAVING_FILTERS_RESULT, BARE_COLUMNS)
          .has(MIXED_TYPES_ARE_TEXT, WIDE_INTEGERS, COLLATIONS, COLLATED_SORTS)
          .has(DECLARED_SCALES)
          .has(DDL_COMMITS)
          .has(SEQUENTIAL_ASSIGNMENTS, ZERO_IS_NEXT_SERIAL)
          .collates(Collation.GENERAL_CI)
          .operators("||→OR &&→AND DIV→/ MOD→% XOR→XOR STRAIGHT_JOIN→JOIN")
          .keywords(
              "CONVERT→CONVERT BINARY→PREFIX !→PREFIX ~→PREFIX DISTINCTROW→DISTINCT VALUE→VALUES")
          .types("BOOL→smallint BOOLEAN→smallint BIT→smallint SIGNED→bigint UNSIGNED→bigint")
          .types("DECIMAL→decimal(10,0) NUMERIC→decimal(10,0) DEC→decimal(10,0) REAL→double")
          .types("FLOAT(P,S)→decimal DOUBLE(P,S)→decimal REAL(P,S)→decimal")
          .types("BLOB→bytea TINYBLOB→bytea MEDIUMBLOB→bytea LONGBLOB→bytea")
          .heading("/\\*M?!\\d{5}|-- (MySQL|MariaDB|phpMyAdmin)( SQL)? dump")
          .skips("DELIMITER\\s+;|\\\\[gG]")
          .refuses(
              "SET\\s[^;]*SQL_MODE\\s*=\\s*['\"]?[\\w,]*(ANSI|PIPES|BACKSLASH|ORACLE|REAL_AS|HIGH_NOT)[\\w,]*['\"]?")
          .refuses(
              "DELIMITER|DECLARE|CALL|REPLACE\\s+INTO|SET\\s+(DIV_PRECISION_INCREMENT|SQL_SELECT_LIMIT|LC_TIME_NAMES)")
          .lacks("MATCH|SOUNDS|OUTFILE|MEMBER|JSON_TABLE|ON\\s+DUPLICATE\\s+KEY")
          .niladic("CURRENT_TIMESTAMP LOCALTIME LOCALTIMESTAMP CURRENT_TIME UTC_DATE UTC_TIMESTAMP")
          .marks(
              "`[^`]*`|#(?=[ \\p{L}].*\\n)(?<![\\w)] #)|<=>|LIMIT\\s+\\d+\\s*,|WITH\\s+ROLLUP|AUTO_INCREMENT")
          .marks(
              "(IFNULL|GROUP_CONCAT|STR_TO_DATE|CURDATE|SUBSTRING_INDEX|TIMESTAMPDIFF)(?=\\s*\\()")
          .differsIn("/ || CONCAT GREATEST LEAST SUBSTRING")),

  SQLITE(
      new Definition("SQLite")
          .has(
              BRACKETED_NAMES,
              FLAT_COMMENTS,
              STRING_ALIASES,
              OPTIONAL_JOIN_CONDITIONS,
              COMMA_BINDS_AS_JOIN)
          .has(IMPLICIT_RECURSION, NULLS_SORT_LOW, FIRST_ROW_OF_SUBQUERY, TYPE_AFFINITY)
          .has(
              QUOTED_NAME_MAY_BE_STRING,
              ALIASES_IN_WHERE,
              BARE_COLUMNS,
              BARE_COLUMNS_FOLLOW_EXTREME)
          .has(MIXED_TYPES_ARE_TEXT, WIDE_INTEGERS, COLLATIONS, COLLATED_SORTS)
          .operators("||→^ ==→= GLOB→ILIKE IS→IS_SAME")
          .keywords("INTERSECT→UNION ~→PREFIX")
          .skips("\\.(headers?|mode|width|nullvalue|echo|timer|print|tables|schema)\\b.*")
          .refuses(
              "\\.\\w+|ATTACH|REPLACE\\s+INTO|PRAGMA\\s+(case_sensitive_like|reverse_unordered_selects)")
          .lacks("MATCH|INDEXED")
          .niladic("CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP")
          .marks("(STRFTIME|JULIANDAY)(?=\\s*\\()|AUTOINCREMENT")),

  ORACLE(
      new Definition("Oracle")
          .has(HASH_IN_NAMES, FLAT_COMMENTS, IMPLICIT_RECURSION, EMPTY_STRING_IS_NULL)
          .has(IMPLICIT_TRANSACTIONS, DDL_COMMITS)
          .has(
              CHOSEN_QUOTES,
              NESTED_AGGREGATES,
              ROWNUM_AND_OUTER_MARKS,
              WIDE_INTEGERS,
              EMPTY_FIELD_IS_NULL)
          .has(OPTIONAL_FROM_IN_DELETE, PARTIAL_MODIFY)
          .operators("||→+ ^=→<>")
          .keywords("INTERSECT→UNION (+)→OUTER_MARK APPLY→APPLY UNIQUE→DISTINCT")
          .defaultSchemas("sys")
          .types("DATE→timestamp(0) INT→bigint INTEGER→bigint SMALLINT→bigint NVARCHAR2→varchar")
          .types("BINARY_DOUBLE→double BINARY_FLOAT→real LONG→text NCLOB→text BLOB→bytea RAW→bytea")
          .endsStatementsAt("/")
          .skips(
              "(REM(ARK)?|PROMPT|SPOOL|CL(EAR)?\\s+\\w+|[BT]TITLE|COL(UMN)?\\s+\\S+\\s+(FOR(MAT)?|HEA(DING)?))(\\s.*)?")
          .skips(
              "SET\\s+(LINES?(IZE)?|PAGES?(IZE)?|ECHO|FEEDBACK|SERVEROUTPUT|VERIFY|HEADING|TERMOUT|WRAP|TIMING|DEFINE)\\s.*")
          .refuses("ALTER\\s+SESSION|DECLARE|BEGIN|EXEC(UTE)?|(UN)?DEFINE\\s+\\w+\\s*(=|;|$)|@\\S*")
          .lacks("CONNECT\\s+BY|START\\s+WITH|(UN)?PIVOT|KEEP|MODEL|MATCH_RECOGNIZE|SAMPLE")
          .niladic("ROWNUM ROWID SYSDATE SYSTIMESTAMP CURRENT_DATE USER")
          .marks(
              "(NVL2?|DECODE(?!\\([^,]*,[^,]*\\)))(?=\\s*\\()|\\(\\+\\)|(MINUS|ROWNUM|SYSDATE|VARCHAR2|CONNECT\\s+BY|FROM\\s+DUAL)\\b")
          .differsIn("/ || GREATEST LEAST SUBSTRING")),

  SQLSERVER(
      new Definition("SQL Server")
          .has(
              BRACKETED_NAMES, HASH_IN_NAMES, OPTIONAL_SEMICOLONS, STRING_ALIASES, ASSIGNED_ALIASES)
          .has(IMPLICIT_RECURSION, NULLS_SORT_LOW, COLLATIONS, COLLATED_SORTS, DECLARED_SCALES)
          .has(OPTIONAL_FROM_IN_DELETE, TARGET_IN_FROM, HASH_MEANS_TEMPORARY, TRUNCATING_ASSIGNMENT)
          .has(INSERT_SKIPS_IDENTITY, COMPOUND_ASSIGNMENTS)
          .collates(Collation.CI_AS)
          .operators("&→+ |→+ ^→+ !<→>= !>→<=")
          .keywords(
              "ADD→ADD_LIST TOP→TOP APPLY→APPLY CONVERT→CONVERT_TO TRY_CONVERT→CONVERT_TO ~→PREFIX")
          .types(
              "BIT→smallint MONEY→decimal(19,4) SMALLMONEY→decimal(10,4) NTEXT→text UNIQUEIDENTIFIER→uuid")
          .types(
              "DECIMAL→decimal(18,0) NUMERIC→decimal(18,0) DATETIME2→timestamp SMALLDATETIME→timestamp(0)")
          .types("DATETIMEOFFSET→timestamptz IMAGE→bytea VARBINARY→bytea")
          .defaultSchemas("dbo", "master")
          .endsStatementsAt("GO;?")
          .skips(
              "SET\\s+(NOCOUNT|IDENTITY_INSERT\\s+\\S+|STATISTICS\\s+\\w+|XACT_ABORT)\\s+(ON|OFF);?")
          .skips(
              "SET\\s+(ANSI_\\w+|QUOTED_IDENTIFIER|ARITHABORT|CONCAT_NULL_YIELDS_NULL)\\s+ON;?|SET\\s+DATEFORMAT\\s+mdy;?")
          .refuses(
              "SET\\s+(\\w+\\s+O(N|FF)\\b|ROWCOUNT|DATEF\\w+|LANGUAGE)|EXEC(UTE)?|DECLARE|PRINT|IF(?!\\s+OBJECT_ID[^;]*?NOT\\s+NULL\\s+DROP\\s+(TABLE|VIEW))|WHILE")
          .lacks("(UN)?PIVOT|FOR\\s+(XML|JSON)|OUTPUT|OPTION")
          .niladic("CURRENT_TIMESTAMP")
          .marks(
              "(?<=\\n)GO(?=\\s*(\\n|\\z))|TOP(?=\\s*\\(?\\s*\\d)|(?<![\\w)\\]]\\s?)\\[\\p{L}[\\w ]*\\]|dbo\\.|GETDATE\\b|(CROSS|OUTER)\\s+APPLY")),

  HIVE(
      new Definition("Hive")
          .has(BACKSLASH_ESCAPES, DOUBLE_QUOTED_STRINGS, FLAT_COMMENTS, OPTIONAL_JOIN_CONDITIONS)
          .has(NO_DOUBLED_QUOTES, COMMA_BINDS_AS_JOIN, MIXED_TYPES_ARE_TEXT, DECLARED_SCALES)
          .operators("==→= DIV→/ &&→AND")
          .keywords(
              "SEMI→SEMI ANTI→SEMI SORT→SORT CLUSTER→SORT DISTRIBUTE→DISTRIBUTE INTERSECT→UNION !→NOT ~→PREFIX")
          .types("FLOAT→real DECIMAL→decimal(10,0) NUMERIC→decimal(10,0) BINARY→bytea")
          .refuses("FROM|ADD\\s+(JAR|FILE)|SET\\s+(hivevar:|hive\\.default\\.nulls\\.last)")
          .lacks("TRANSFORM")
          .niladic("CURRENT_TIMESTAMP")
          .marks(
              "LATERAL\\s+VIEW|SEMI\\s+JOIN|(SORT|CLUSTER|DISTRIBUTE)\\s+BY|(EXPLODE|COLLECT_SET|COLLECT_LIST)(?=\\s*\\()")
          .differsIn("/ ITEM CONCAT GREATEST LEAST SUBSTRING"));

  private static final Pattern POSTGRESQL_HEADING =
      Pattern.compile("\\uFEFF?--\\s+-- PostgreSQL database dump");

  @SuppressWarnings("ImmutableEnumChecker") // Nothing changes it once the constant exists.
  private final Definition definition;

  Dialect(Definition definition) {
    this.definition = definition;
  }

  /** Finds a dialect by its {@link #flag}, in any case. */
  public static Optional<Dialect> named(String name) {
    return name.matches("(?i)duroc|postgres")
        ? Optional.of(POSTGRESQL)
        : Enums.getIfPresent(Dialect.class, name.toUpperCase(Locale.ROOT)).toJavaUtil();
  }

  /** Returns the dialect that a dump's heading declares, or else this one. */
  public Dialect orHeadingOf(String text) {
    if (this != POSTGRESQL && POSTGRESQL_HEADING.matcher(text).lookingAt()) {
      return POSTGRESQL;
    }
    for (Dialect dialect : values()) {
      if (dialect.definition.heading.get().matcher(text).lookingAt()) {
        return dialect;
      }
    }
    return this;
  }

  /** Finds the dialect whose client would take the rest of a line as a command, such as GO. */
  public static Optional<Dialect> ofClientCommand(String text, int offset) {
    return Arrays.stream(values())
        .filter(
            dialect ->
                Stream.of(dialect.terminator(), dialect.clientCommand())
                    .anyMatch(line -> line.matcher(text).region(offset, text.length()).lookingAt()))
        .findFirst();
  }

  /** The name that {@code --dialect} takes. */
  public String flag() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean isDefault() {
    return this == POSTGRESQL;
  }

  public boolean has(Feature feature) {
    return definition.features.contains(feature);
  }

  public Collation collation() {
    return definition.collation;
  }

  /** The grammar's token for a word or a symbol, if the dialect has its own use for it. */
  public @Nullable String keyword(String upperCase) {
    return definition.keywords.get(upperCase);
  }

  /** Like {@link #keyword}, for the words and symbols that are special only after an operand. */
  public @Nullable String operator(String upperCase) {
    return definition.operators.get(upperCase);
  }

  /** The default dialect's spelling of a type, with the size that it has if none is written. */
  public Optional<String> type(String name) {
    return Optional.ofNullable(definition.types.get(name.toUpperCase(Locale.ROOT)));
  }

  /** Matches the rest of a line that ends a statement, such as {@code GO}. */
  public Pattern terminator() {
    return definition.terminator.get();
  }

  /** Matches the rest of a line that only sets up the system's own client, and so is skipped. */
  public Pattern clientCommand() {
    return definition.skipped.get();
  }

  /** Matches the start of a statement that is refused, such as a setting that changes results. */
  public Pattern refusedStatement() {
    return definition.refused.get();
  }

  /** Matches the first words of the clauses that the grammar lacks. */
  public Pattern missingClause() {
    return definition.lacking.get();
  }

  /** Whether a qualifier names the schema that tables are in anyway, so that it can be left out. */
  public boolean isDefaultSchema(String name) {
    return definition.defaultSchemas.contains(name.toLowerCase(Locale.ROOT));
  }

  /** Whether a word is a call of a function of the dialect, though it has no parentheses. */
  public boolean isNiladic(String word) {
    return definition.niladic.contains(word.toUpperCase(Locale.ROOT));
  }

  /** Matches syntax from which a text can be told to be in this dialect. */
  public Pattern mark() {
    return definition.marks.get();
  }

  /** Whether an operator of the default dialect can give another result in this one. */
  public boolean differsIn(String operator) {
    return definition.differing.contains(operator);
  }

  /** The system's name. */
  @Override
  public String toString() {
    return definition.product;
  }
}
