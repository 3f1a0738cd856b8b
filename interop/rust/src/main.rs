//! Calls an evidex server with nothing but generated code, behind the adapter contract of
//! docs/conformance.md. It neither retries nor batches.

mod plain;

#[allow(dead_code, clippy::all)] // It is generated.
mod pb {
    tonic::include_proto!("evidex.v1");
}

use std::error::Error;

use pb::exchange_service_client::ExchangeServiceClient;
use pb::submission::{Content, Target};
use serde_json::{Value, json};
use tonic::service::{Interceptor, interceptor::InterceptedService};
use tonic::transport::Channel;
use tonic::{Request, Status};
use tonic_types::StatusExt;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Client = ExchangeServiceClient<InterceptedService<Channel, Bearer>>;

/// Sends a token with every call.
struct Bearer(String);

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> std::result::Result<Request<()>, Status> {
        let header = format!("Bearer {}", self.0)
            .parse()
            .map_err(|_| Status::invalid_argument("a token is printable ASCII"))?;
        request.metadata_mut().insert("authorization", header);
        Ok(request)
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    for line in std::io::stdin().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let reply = answer(&request).await.unwrap_or_else(|error| failure(&*error));
        println!("{reply}");
    }
    Ok(())
}

async fn answer(request: &Value) -> Result<Value> {
    let op = text(&request["op"]);
    if op == "hello" {
        return Ok(json!({"name": "evidex Rust recipe", "features": ["calls"]}));
    }
    let channel = Channel::from_shared(format!("http://{}", text(&request["address"])))?.connect_lazy();
    let client = ExchangeServiceClient::with_interceptor(channel, Bearer(text(&request["token"])));
    match op.as_str() {
        "open" => open(client, request).await,
        "submit" => submit(client, request).await,
        "list" => list(client, request).await,
        _ => Err(format!("no op is named {op:?}").into()),
    }
}

async fn open(mut client: Client, request: &Value) -> Result<Value> {
    let response = client
        .open_run(pb::OpenRunRequest {
            request_id: uuid::Uuid::new_v4().to_string(),
            system: Some(pb::System {
                model: text(&request["model"]),
                ..Default::default()
            }),
            ..Default::default()
        })
        .await?;
    let declaration = response.into_inner().run.and_then(|run| run.declaration);
    Ok(json!({"run_id": declaration.ok_or("the server sent no run")?.run_id}))
}

async fn submit(mut client: Client, request: &Value) -> Result<Value> {
    let given = request["submissions"].as_array().into_iter().flatten();
    // The server decodes and judges plain JSON, so a sender needs no mapping of its own.
    let submissions = given.map(|item| pb::Submission {
        target: Some(Target::Key(text(&item["key"]))),
        content: Some(Content::ObservationJson(item["observation"].to_string().into_bytes())),
        ..Default::default()
    });
    let response = client
        .submit(pb::SubmitRequest {
            run_id: text(&request["run_id"]),
            submissions: submissions.collect(),
        })
        .await?;
    Ok(json!({"results": response.get_ref().results.iter().map(result).collect::<Vec<_>>()}))
}

async fn list(mut client: Client, request: &Value) -> Result<Value> {
    let mut query = pb::ListSubmissionsRequest {
        run_id: text(&request["run_id"]),
        ..Default::default()
    };
    let mut submissions = Vec::new();
    loop {
        let page = client.list_submissions(query.clone()).await?.into_inner();
        for stored in page.submissions {
            let (submission, outcome) = (stored.submission.unwrap_or_default(), stored.result.unwrap_or_default());
            let mut item = result(&outcome);
            if let Some(Target::Key(key)) = submission.target {
                item["key"] = key.into();
            }
            if let (pb::Verdict::Accepted, Some(Content::Observation(o))) = (outcome.verdict(), submission.content) {
                item["observation"] = plain::observation(&o)?;
            }
            submissions.push(item);
        }
        if page.next_page_token.is_empty() {
            return Ok(json!({"submissions": submissions}));
        }
        query.page_token = page.next_page_token;
    }
}

fn result(result: &pb::SubmissionResult) -> Value {
    let rejection = result.rejection.clone().unwrap_or_default();
    json!({
        // prost reads a number that it does not know as UNSPECIFIED, which is no acceptance.
        "verdict": result.verdict().as_str_name().trim_start_matches("VERDICT_").to_lowercase(),
        "index": result.index,
        "duplicate": result.duplicate,
        "scoring_digest": result.scoring_digest,
        "reason": rejection.reason,
        "field": rejection.field,
    })
}

fn failure(error: &(dyn Error + 'static)) -> Value {
    let Some(status) = error.downcast_ref::<Status>() else {
        return json!({"error": {"message": error.to_string()}});
    };
    let mut code = String::new();
    for letter in format!("{:?}", status.code()).chars() {
        if letter.is_uppercase() && !code.is_empty() {
            code.push('_');
        }
        code.push(letter.to_ascii_uppercase());
    }
    let reason = status.get_details_error_info().map(|info| info.reason);
    json!({"error": {"code": code, "reason": reason, "message": status.message()}})
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
