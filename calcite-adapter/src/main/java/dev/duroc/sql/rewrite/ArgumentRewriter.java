package dev.duroc.sql.rewrite;

import com.google.common.collect.ImmutableMap;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sqlparser.tree.Marker;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeName;

/** Rewrites a call with VARIADIC or with named arguments as one with plain arguments. */
final class ArgumentRewriter {
  /** The functions whose parameters have names, and those names. */
  private static final ImmutableMap<String, String> PARAMETERS =
      ImmutableMap.<String, String>builder()
          .put("JSONB_SET", "jsonb_in path replacement create_if_missing")
          .put("JSONB_SET_LAX", "jsonb_in path replacement create_if_missing null_value_treatment")
          .put("JSONB_INSERT", "jsonb_in path replacement insert_after")
          .put("MAKE_DATE", "year month day")
          .put("MAKE_TIME", "hour min sec")
          .put("MAKE_TIMESTAMP", "year month mday hour min sec")
          .put("MAKE_TIMESTAMPTZ", "year month mday hour min sec timezone")
          .buildOrThrow();

  private ArgumentRewriter() {}

  static boolean appliesTo(String function, SqlCall call) {
    return call.getOperandList().stream()
        .anyMatch(
            argument ->
                Marker.VARIADIC.matches(argument)
                    || (argument.getKind() == SqlKind.ARGUMENT_ASSIGNMENT
                        && PARAMETERS.containsKey(function)));
  }

  static SqlNode rewrite(String function, SqlCall call) {
    SqlNodeFactory factory = new SqlNodeFactory(call.getParserPosition());
    List<SqlNode> arguments = call.getOperandList();
    return arguments.stream().anyMatch(Marker.VARIADIC::matches)
        ? variadic(function, arguments, factory)
        : factory.call(function, inOrder(function, arguments, factory));
  }

  private static SqlNode variadic(
      String function, List<SqlNode> arguments, SqlNodeFactory factory) {
    SqlNode first = arguments.get(0);
    SqlNode last = arguments.get(arguments.size() - 1);
    if (!Marker.VARIADIC.matches(last)
        || arguments.stream().filter(Marker.VARIADIC::matches).count() > 1) {
      throw Diagnostic.error(ErrorCode.SYNTAX, "only the last argument can be VARIADIC")
          .toException();
    }
    SqlNode array = ((SqlCall) last).operand(0);
    return switch (function.replace("JSONB_", "JSON_") + "/" + arguments.size()) {
      case "CONCAT/1" -> factory.call("ARRAY_TO_STRING", array, factory.string(""));
      case "CONCAT_WS/2" ->
          factory.call("ARRAY_TO_STRING", array, factory.cast(first, SqlTypeName.VARCHAR));
      case "FORMAT/2" -> factory.call("$VARIADIC_FORMAT", first, array);
      case "JSON_EXTRACT_PATH/2", "JSON_EXTRACT_PATH_TEXT/2" ->
          factory.call(
              function.endsWith("TEXT") ? "#>>" : "#>",
              factory.cast(first, function.startsWith("JSONB") ? "jsonb" : "json"),
              array);
      case "JSON_BUILD_ARRAY/1", "JSON_BUILD_OBJECT/1" ->
          factory.call("$VARIADIC_" + function, array);
      default ->
          throw Diagnostic.unsupported("VARIADIC in this call of " + function)
              .fix("list the arguments one by one")
              .toException();
    };
  }

  private static List<SqlNode> inOrder(
      String function, List<SqlNode> arguments, SqlNodeFactory factory) {
    List<String> names = List.of(PARAMETERS.getOrDefault(function, "").split(" ", -1));
    TreeMap<Integer, SqlNode> given = new TreeMap<>();
    boolean valid = true;
    for (int i = 0; i < arguments.size(); i++) {
      SqlNode argument = arguments.get(i);
      int position = i;
      if (argument instanceof SqlCall named && named.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
        position =
            names.indexOf(named.<SqlIdentifier>operand(1).getSimple().toLowerCase(Locale.ROOT));
        argument = named.operand(0);
      }
      valid &= given.put(position, argument) == null && position >= 0;
    }
    // This is the one parameter with a default that another follows.
    if (names.contains("create_if_missing")) {
      given.putIfAbsent(
          names.indexOf("create_if_missing"), SqlLiteral.createBoolean(true, factory.at()));
    }
    if (!valid || given.lastKey() >= given.size()) {
      throw Diagnostic.error(
              ErrorCode.TYPE_MISMATCH, function + " takes " + String.join(", ", names))
          .toException();
    }
    return new ArrayList<>(given.values());
  }
}
