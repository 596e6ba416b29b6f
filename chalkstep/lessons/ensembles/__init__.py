"""What the lessons on random forests, gradient boosting and XGBoost share."""
