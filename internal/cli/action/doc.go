// Package action holds the commands that lead from evidence to action: receipts, authorizations and executions.
package action
