"""Two versions of a short contract, for tests that run the real reader and model."""

TERMINATION = "We may terminate your account at any time, for any reason and without notice."
OLD = """# Acme terms of service

## 1. Your account

You must keep your password secret. You can close your account in the settings.

## 2. Fees

We refund fees within 30 days of your request.

## 3. Liability

We are not liable for any indirect, incidental or consequential damages.
"""
NEW = OLD.replace("30 days", "3 days").replace("## 2. Fees", f"{TERMINATION}\n\n## 2. Fees")
