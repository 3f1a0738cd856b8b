package store

// DatabaseFile is the file that says which PostgreSQL database holds a data folder's store.
const DatabaseFile = "database.json"
