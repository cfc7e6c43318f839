package dev.duroc.jdbc.meta;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.util.List;

/**
 * Duroc's extensions to Avatica's protocol. Other clients send none of them, and ignore those that
 * they receive. The record holds what a response carries in fields of its {@code WireMessage} that
 * Avatica does not use.
 *
 * @param counts the update counts of a failed batch, up to the failure
 */
public record ProtocolExtensions(List<String> warnings, List<Long> counts) {
  /** The property that identifies Duroc's driver when it opens a connection. */
  public static final String DRIVER_PROPERTY = "duroc.driver";

  /** The header that turns a request to close a statement into a request to cancel it. */
  public static final String CANCEL_HEADER = "Duroc-Cancel";

  private static final int PADDING_FIELD = 15;
  private static final int WARNING_FIELD = 16;
  private static final int COUNT_FIELD = 17;

  /**
   * Bytes that are ignored before a response, and so can serve as a keep-alive while it is pending.
   */
  public static byte[] padding() {
    UnknownFieldSet.Field zero = UnknownFieldSet.Field.newBuilder().addVarint(0).build();
    return UnknownFieldSet.newBuilder().addField(PADDING_FIELD, zero).build().toByteArray();
  }

  static ProtocolExtensions in(byte[] response) throws IOException {
    UnknownFieldSet fields = UnknownFieldSet.parseFrom(response);
    return new ProtocolExtensions(
        Lists.transform(
            fields.getField(WARNING_FIELD).getLengthDelimitedList(), ByteString::toStringUtf8),
        fields.getField(COUNT_FIELD).getVarintList());
  }

  /** The bytes to append to a response. */
  public byte[] toBytes() {
    UnknownFieldSet.Field.Builder texts = UnknownFieldSet.Field.newBuilder();
    warnings.forEach(warning -> texts.addLengthDelimited(ByteString.copyFromUtf8(warning)));
    UnknownFieldSet.Field.Builder numbers = UnknownFieldSet.Field.newBuilder();
    counts.forEach(numbers::addVarint);
    return UnknownFieldSet.newBuilder()
        .addField(WARNING_FIELD, texts.build())
        .addField(COUNT_FIELD, numbers.build())
        .build()
        .toByteArray();
  }
}
