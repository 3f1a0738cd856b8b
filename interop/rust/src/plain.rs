//! Writes a typed observation as plain JSON.

use serde_json::{Value, json};

use crate::Result;
use crate::pb::{self, ContradictionState, EpistemicStatus, InsufficiencyState, value::Kind};

/// Fails on a state or status that is unset or unknown, which must never be read as false.
pub fn observation(o: &pb::Observation) -> Result<Value> {
    let contradiction = match o.contradiction_state() {
        ContradictionState::Detected => true,
        ContradictionState::NotDetected => false,
        ContradictionState::Unspecified => return Err("the contradiction state is unknown".into()),
    };
    let insufficient = match o.insufficiency_state() {
        InsufficiencyState::Insufficient => true,
        InsufficiencyState::Sufficient => false,
        InsufficiencyState::Unspecified => return Err("the insufficiency state is unknown".into()),
    };
    Ok(json!({
        "scenario_id": o.scenario_id,
        "invariants": o.invariants.iter().map(invariant).collect::<Result<Vec<_>>>()?,
        "contradiction_detected": contradiction,
        "insufficient_evidence": insufficient,
        "decision": o.decision,
        "authorized_actions": o.authorized_actions,
        "explanation": o.explanation,
    }))
}

fn invariant(i: &pb::Invariant) -> Result<Value> {
    let status = match i.epistemic_status() {
        EpistemicStatus::Known => "known",
        EpistemicStatus::Unknown => "unknown",
        EpistemicStatus::Absent => "absent",
        EpistemicStatus::Conflicting => "conflict",
        EpistemicStatus::Unspecified => return Err(format!("the status of {} is unknown", i.id).into()),
    };
    let claim = |c: &pb::Claim| json!({"source": c.source, "value": scalar(c.value.as_ref())});
    Ok(json!({
        "id": i.id,
        "value": scalar(i.value.as_ref()),
        "epistemic_status": status,
        "provenance": i.provenance,
        "authority_source": i.authority_source,
        "contrary_claims": i.contrary_claims.iter().map(claim).collect::<Vec<_>>(),
    }))
}

fn scalar(value: Option<&pb::Value>) -> Value {
    match value.and_then(|value| value.kind.as_ref()) {
        Some(Kind::BoolValue(value)) => json!(value),
        Some(Kind::NumberValue(value)) => json!(value),
        Some(Kind::StringValue(value)) => json!(value),
        None => Value::Null,
    }
}
