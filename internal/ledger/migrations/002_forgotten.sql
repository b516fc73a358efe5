-- People who asked to be erased, each as a keyed hash of their address. The key is in meta.
CREATE TABLE forgotten (hash TEXT PRIMARY KEY);
