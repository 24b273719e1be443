// Package text words messages about users' names, and keeps users' text inert.
package text
