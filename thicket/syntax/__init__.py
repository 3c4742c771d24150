"""From text to tokens, dependency trees and clauses."""
