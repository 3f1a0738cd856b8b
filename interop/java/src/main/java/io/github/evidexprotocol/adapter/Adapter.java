package io.github.evidexprotocol.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.annotations.SerializedName;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.ErrorInfo;
import io.github.evidexprotocol.v1.ExchangeServiceGrpc;
import io.github.evidexprotocol.v1.ExchangeServiceGrpc.ExchangeServiceBlockingStub;
import io.github.evidexprotocol.v1.ListSubmissionsRequest;
import io.github.evidexprotocol.v1.OpenRunRequest;
import io.github.evidexprotocol.v1.SubmissionResult;
import io.github.evidexprotocol.v1.SubmitRequest;
import io.github.evidexprotocol.v1.Verdict;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.Metadata;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.MetadataUtils;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/**
 * Calls an evidex server with nothing but generated code, behind the adapter contract of
 * docs/conformance.md. It neither retries nor batches.
 */
public final class Adapter {
  private record Item(String key, JsonObject observation) {}

  private record Request(
      String op,
      String address,
      String token,
      String model,
      @SerializedName("run_id") String runId,
      List<Item> submissions) {}

  private Adapter() {}

  /** Answers each line of standard input with one on standard output. */
  public static void main(String[] arguments) throws IOException {
    var gson = new Gson();
    var in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    var out = new PrintStream(System.out, true, UTF_8);
    for (String line; (line = in.readLine()) != null; ) {
      out.println(gson.toJson(answer(gson.fromJson(line, Request.class))));
    }
  }

  private static Map<String, ?> answer(Request request) throws InvalidProtocolBufferException {
    if (request.op().equals("hello")) {
      return Map.of("name", "evidex Java recipe", "features", List.of("calls"));
    }
    var channel =
        Grpc.newChannelBuilder(request.address(), InsecureChannelCredentials.create()).build();
    var headers = new Metadata();
    var authorization = Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);
    headers.put(authorization, "Bearer " + request.token());
    var stub =
        ExchangeServiceGrpc.newBlockingStub(channel)
            .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers));
    try {
      return switch (request.op()) {
        case "open" -> open(stub, request);
        case "submit" -> submit(stub, request);
        case "list" -> list(stub, request);
        default -> throw new IllegalArgumentException("no op is named " + request.op());
      };
    } catch (StatusRuntimeException e) {
      var code = e.getStatus().getCode().name();
      return Map.of("error", Map.of("code", code, "reason", reason(e), "message", e.getMessage()));
    } catch (IllegalArgumentException e) {
      return Map.of("error", Map.of("message", e.getMessage()));
    } finally {
      channel.shutdownNow();
    }
  }

  private static Map<String, ?> open(ExchangeServiceBlockingStub stub, Request request) {
    var open = OpenRunRequest.newBuilder().setRequestId(UUID.randomUUID().toString());
    open.getSystemBuilder().setModel(request.model());
    return Map.of("run_id", stub.openRun(open.build()).getRun().getDeclaration().getRunId());
  }

  private static Map<String, ?> submit(ExchangeServiceBlockingStub stub, Request request) {
    var batch = SubmitRequest.newBuilder().setRunId(request.runId());
    for (Item item : request.submissions()) {
      // The server decodes and judges plain JSON, so a sender needs no mapping of its own.
      var json = ByteString.copyFromUtf8(item.observation().toString());
      batch.addSubmissionsBuilder().setKey(item.key()).setObservationJson(json);
    }
    var results = stub.submit(batch.build()).getResultsList();
    return Map.of("results", results.stream().map(Adapter::result).toList());
  }

  private static Map<String, ?> list(ExchangeServiceBlockingStub stub, Request request) {
    var query = ListSubmissionsRequest.newBuilder().setRunId(request.runId());
    var submissions = new ArrayList<Map<String, Object>>();
    do {
      var page = stub.listSubmissions(query.build());
      for (var stored : page.getSubmissionsList()) {
        var item = new HashMap<>(result(stored.getResult()));
        item.put("key", stored.getSubmission().getKey());
        if (stored.getResult().getVerdict() == Verdict.VERDICT_ACCEPTED) {
          item.put("observation", Plain.observation(stored.getSubmission().getObservation()));
        }
        submissions.add(item);
      }
      query.setPageToken(page.getNextPageToken());
    } while (!query.getPageToken().isEmpty());
    return Map.of("submissions", submissions);
  }

  private static Map<String, Object> result(SubmissionResult result) {
    return Map.of(
        // A number that this code does not know is UNRECOGNIZED, which is no acceptance.
        "verdict", result.getVerdict().name().replace("VERDICT_", "").toLowerCase(Locale.ROOT),
        "index", result.getIndex(),
        "duplicate", result.getDuplicate(),
        "scoring_digest", result.getScoringDigest(),
        "reason", result.getRejection().getReason(),
        "field", result.getRejection().getField());
  }

  private static String reason(StatusRuntimeException e) throws InvalidProtocolBufferException {
    var status = StatusProto.fromStatusAndTrailers(e.getStatus(), e.getTrailers());
    for (Any detail : status.getDetailsList()) {
      if (detail.is(ErrorInfo.class)) {
        return detail.unpack(ErrorInfo.class).getReason();
      }
    }
    return "";
  }
}
