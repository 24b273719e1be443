// Package slurm submits and follows job arrays through Slurm's own commands. It
// needs no accounting database, and no text of a user's passes through a shell.
package slurm
